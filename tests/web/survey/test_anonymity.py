"""No one can tell whose answers a row holds: not the teacher, and not a reader of the database."""

import random
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest
from sqlalchemy import make_url, select

from tests.api import on_both_databases
from tests.pages import holding
from tests.server import serving
from tests.surveys import SurveyRoom, answers_of, send
from wakagi import maintenance
from wakagi.store.database import Database
from wakagi.store.schema import metadata, survey_answers


def sleep_of(seat):
    return answers_of(seat)["sleep"]


def everything_in(url):
    with closing(Database(url)) as database, database.read() as connection:
        return {
            table.name: sorted(str(tuple(row)) for row in connection.execute(select(table)))
            for table in metadata.sorted_tables
        }


def test_the_database_is_the_same_whoever_gave_which_answers_and_in_whatever_order(
    database, new_database, tmp_path, monkeypatch
):
    with serving(database) as api:
        room = SurveyRoom(api.client)
        students = [room.join(str(seat)) for seat in range(6)]
        twin = new_database("sqlite")
        with closing(Database(database)) as source, closing(Database(twin)) as target:
            maintenance.backup(source, tmp_path / "backup")
            maintenance.restore(target, tmp_path / "backup")
        for seat, student in enumerate(students):
            send(student, answers_of(seat))
    monkeypatch.setattr("time.time", lambda: 4e9)
    with serving(twin) as api:
        for student, seat in zip(random.Random(1).sample(students, 6), (4, 2, 5, 0, 1, 3), strict=True):
            student.client = api.client
            # Nor does it matter how they were typed.
            given = answers_of(seat)
            send(student, given | {"sleep": f" {given['sleep']}0", "apps": given["apps"][::-1]})
    stored = everything_in(database)
    assert str(sleep_of(3)) in stored["survey_answers"][0]
    assert stored == everything_in(twin)


def test_sqlites_files_keep_no_earlier_state_of_the_answers(new_database):
    url = new_database("sqlite")
    file = Path(make_url(url).database)
    with serving(url) as api:
        room = SurveyRoom(api.client)
        room.answered_by(range(6))
        content = b"".join(path.read_bytes() for path in file.parent.iterdir())
        assert [content.count(f"[{sleep_of(seat)},".encode()) for seat in range(6)] == [1] * 6
        assert api.client.delete(room.path, headers=room.headers).status_code == 204
        assert f"[{sleep_of(3)},".encode() not in b"".join(
            path.read_bytes() for path in file.parent.iterdir()
        )


def test_reopening_for_a_few_students_shows_nothing_of_their_answers(api):
    room = SurveyRoom(api.client)
    room.answered_by(range(5))
    room.do("close_survey")
    seen = room.rows
    room.do("reopen_survey")
    room.answered_by(range(5, 9))
    room.do("close_survey")
    assert room.rows == seen
    room.do("reopen_survey")
    room.answered_by([9])
    room.do("close_survey")
    assert sorted(row[0] for row in room.rows.values()) == sorted(map(sleep_of, range(10)))


def test_answers_that_are_held_back_do_not_reach_the_trees(api):
    room = SurveyRoom(api.client)
    room.answered_by(range(5))
    room.do("close_survey")
    room.do("reopen_survey")
    (late,) = room.answered_by([5])
    room.do("close_survey")
    room.do("start_trees")
    assert sorted(row[0] for row in late.get("/rows")["rows"]) == sorted(map(sleep_of, range(5)))


def test_an_open_survey_shows_its_answers_to_no_one(api, new_browser):
    room = SurveyRoom(api.client)
    student = room.answered_by(range(6))[3]
    teacher, own = holding(new_browser(), room.key), holding(new_browser(), student.key)
    pages = [
        f"/r/{room.id}/survey",
        f"/r/{room.id}?view=settings",
        f"/r/{room.id}/class.csv",
        f"/s/{student.id}/table",
    ]
    replies = [*map(teacher.get, pages), own.get(f"/s/{student.id}/survey"), room.get(), room.get("/survey")]
    assert {reply.status_code for reply in replies} == {200}
    assert not any(str(sleep_of(3)) in reply.text for reply in replies)
    room.do("close_survey")
    assert str(sleep_of(3)) in teacher.get(pages[0]).text


@on_both_databases
def test_answers_sent_twice_and_all_at_once_are_each_stored_once_and_shuffled(api):
    room, seats = SurveyRoom(api.client), range(16)
    students = [room.join(str(seat)) for seat in seats]
    with ThreadPoolExecutor(8) as pool:
        replies = pool.map(lambda seat: send(students[seat], answers_of(seat)), sorted([*seats, *seats]))
    assert sorted(reply.status_code for reply in replies) == [204] * 16 + [409] * 16
    room.do("close_survey")
    shown = [row[0] for row in room.rows.values()]
    assert sorted(shown) == sorted(map(sleep_of, seats))
    assert shown not in (sorted(shown), list(map(sleep_of, seats)))


@pytest.mark.parametrize("other", ["sqlite", "postgres"])
def test_a_survey_goes_on_after_a_restore_and_a_purge_removes_it(database, new_database, other, tmp_path):
    restored = new_database(other)
    with serving(database) as api:
        room = SurveyRoom(api.client)
        student, *_ = room.answered_by(range(5))
    with closing(Database(database)) as source, closing(Database(restored)) as target:
        maintenance.backup(source, tmp_path / "backup")
        maintenance.restore(target, tmp_path / "backup")
        maintenance.purge(source, -1, yes=True)
        with source.read() as connection:
            assert connection.execute(select(survey_answers)).all() == []
    with serving(restored) as api:
        room.client = student.client = api.client
        assert send(student, answers_of(9)).status_code == 409
        room.do("close_survey")
        room.do("start_trees")
        assert student.get()["table"]["rows"] == 5
