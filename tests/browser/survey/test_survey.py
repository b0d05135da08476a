from playwright.sync_api import expect

from tests.api import Session
from tests.browser.auditing import faults_of
from tests.surveys import send


def answer_for_classmates(server, code, count):
    """The last one writes an absurd age."""
    with server.client() as client:
        for seat in range(count):
            joined = client.post("/api/rooms/join", json={"code": code, "name": f"classmate {seat}"})
            given = {"hours of sleep": 4 + seat / 2, "sleepy": "yes" if seat < 5 else "no"}
            send(Session(client, joined.json()), given | {"Your age": 999 if seat == count - 1 else 15})


def test_a_class_goes_from_a_survey_to_the_opened_test_set(new_tab, server):
    teacher = new_tab().go().follow("#class-survey").press("Add a question")
    teacher.page.keyboard.type("Your age")
    teacher.keys("Enter").press("Open the survey").shows("Give from 2 to 12 options", "#survey-question-4")
    teacher("#survey-question-4 select").select_option("number")
    assert faults_of(teacher.page, 360) == []
    code = teacher.visit("Open the survey")("#join-code").text_content()

    phone = new_tab(width=360, has_touch=True).go(f"/j/{code}")
    phone("#name").fill("Ann")
    sleep = phone.visit("Join").page.get_by_role("textbox", name="How many hours")
    sleep.fill("65")
    phone.page.get_by_role("textbox", name="Your age").fill("１５")
    for option in ("often", "games", "no"):
        phone.page.get_by_label(option, exact=True).tap()
    teacher.press("Close the survey").shows("There are too few answers")
    phone.shows("closed the survey")
    teacher.press("Reopen the survey")
    phone.press("Send my answers").shows("Enter a number from 0 to 16.", "#survey-q0 .problem")
    expect(sleep).to_have_value("65")
    assert faults_of(phone.page, 1024) == []
    sleep.fill("６，７５")
    phone.press("Send my answers").shows("Your answers are in")
    answer_for_classmates(server, code, 11)
    expect(teacher("#survey-count")).to_have_text("12")

    teacher.press("Close the survey")
    expect(teacher("tr:has-text('6.75') td")).to_contain_text(["6.75", "often", "games", "no", "15"])
    teacher("tr:has-text('999')").get_by_role("button", name="Correct…").click()
    teacher.page.get_by_role("textbox", name="Your age").fill("16")
    expect(teacher.visit("Save the row")("tbody")).not_to_contain_text("999")
    teacher.page.get_by_label("Hidden test set").select_option("0.3")
    teacher.page.get_by_label("Hide the gains").check()
    teacher("tr:has-text('4.5')").get_by_role("button", name="Remove").click()
    assert faults_of(teacher.shows("11 rows").page, 360) == []
    teacher.visit("Start the trees")

    phone.click('[data-curve="hours of sleep"] .card-head')("#threshold").fill("6.25")
    expect(phone("#grow-for-me")).to_have_count(0)
    phone.apply()
    teacher.shows("1 of 12").press("Reveal the test set")
    phone.shows("test 100% (3 of 3)", "#brief")
