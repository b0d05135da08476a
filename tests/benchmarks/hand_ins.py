"""A whole year group presses the same button at once. Each must be answered soon, and none lost."""

import asyncio
import time

import uvloop

from tests.api import Api, Room
from tests.benchmarks.load import Browser
from tests.benchmarks.measure import serving
from tests.surveys import SurveyRoom, answers_of

STUDENTS = 300


def last_reply_ms(server, code, hand_in):
    """Seats the students, with their pages live, then awaits `hand_in(browser, seat)` for all together."""

    async def seated(seat):
        browser = Browser(server.port)
        await browser.send("/j", False, code=code, name=str(seat), device="own")
        await browser.listen()
        await browser.send(browser.path, htmx=False)  # which leads to the page of the room's activity
        await browser.send(browser.path, htmx=False)
        return browser

    async def rush():
        browsers = await asyncio.gather(*map(seated, range(STUDENTS)))
        start = time.perf_counter()
        await asyncio.gather(*(hand_in(browser, seat) for seat, browser in enumerate(browsers)))
        return 1000 * (time.perf_counter() - start)

    return uvloop.run(rush())


def survey_answers(report):
    async def answer(browser, seat):
        given = answers_of(seat)
        await browser.send(browser.path, q0=given["sleep"], q1=given["phone"], q3=given["sleepy"])

    with serving() as server, server.client() as client:
        room = SurveyRoom(client)
        waited = last_reply_ms(server, room.code, answer)
        room.do("close_survey")
        lost = {answers_of(seat)["sleep"] for seat in range(STUDENTS)} - {
            row[0] for row in room.rows.values()
        }
    report.figure(f"{STUDENTS} answer a survey at once: last reply", waited, under=2000)
    report.figure(f"{STUDENTS} answer a survey at once: lost", len(lost), "", under=1)


def homework_answers(report):
    async def answer(browser, seat):
        await browser.send(browser.path, question="gain", answer=f"-{seat + 1}")

    with serving() as server, server.client() as client:
        room = Room(Api(client).open(sample="penguins"), homework={"rows": 10})
        waited = last_reply_ms(server, room.code, answer)
        lost = STUDENTS - sum(student["marks"]["gain"] == 0 for student in room.get().json()["students"])
    report.figure(f"{STUDENTS} answer homework at once: last reply", waited, under=2000)
    report.figure(f"{STUDENTS} answer homework at once: lost", lost, "", under=1)
