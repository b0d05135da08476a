import pytest
from playwright.sync_api import expect


def join(tab, code, name):
    tab.go()("#code").fill(code.lower())
    tab.visit("Join")("#name").fill(name)
    return tab.visit("Join")


def commit(student, column, threshold):
    student.click(f'[data-curve="{column}"] .card-head')("#threshold").fill(threshold)
    return student.apply()


@pytest.mark.thorough
def test_a_whole_lesson_with_a_teacher_and_three_students(new_tab):
    teacher = new_tab().sample("iris").more().press("Open a room")
    teacher.page.get_by_label("Task").fill("Find the best first question.")
    for label in ("Hide the gains", "Ask students to give a reason"):
        teacher.page.get_by_label(label).check()
    teacher.page.get_by_label("Hidden test set").select_option("0.3")
    code = teacher.visit("Open the room")("#join-code").text_content()
    ann, bob, cy = (
        join(new_tab(), code, name).shows("Find the best first question.") for name in ("Ann", "Bob", "Cy")
    )
    teacher.shows("0 of 3 have chosen")

    expect(ann(".curve .gain, #apply-button, #grow-for-me")).to_have_count(0)
    commit(ann, "petal_length_cm", "2.5"), commit(bob, "sepal_width_cm", "3.05")
    teacher.shows("2 of 3 have chosen")
    expect(teacher(".curve, .skeleton")).to_have_count(0)
    cy.click('[data-curve="sepal_length_cm"] .card-head')("#threshold").fill("5.55")
    cy.shows("5.55", "#tree")
    teacher.press("Pause screens")
    cy.shows("paused the class")
    teacher.press("Resume screens")
    expect(cy("#threshold")).to_have_value("5.55")
    cy.apply()

    teacher.press("Show students the curves")
    expect(teacher(".vote")).to_have_count(3)
    ann.shows("the best", "#cut .badge")
    bob.shows("short of the best")
    teacher.click('[data-curve="sepal_width_cm"] .vote').shows("sepal width < 3.05?", ".picked").click(
        "#seat-1"
    )
    expect(teacher(".picked .tree")).to_have_count(2)
    expect(teacher("body")).not_to_contain_text("Ann")
    teacher.more().press("Show names").shows("Ann", ".picked")

    ann.menu("grow-for-me", "The whole tree").press("Hand in")("[name=reason]").fill(
        "Petals tell them apart."
    )
    ann.press("Hand in this tree").shows("Your tree is handed in")
    teacher.visit("Results", "link").shows("Handed in: 1 of 3").press("Reveal the test set").shows(
        "the vote of everyone’s trees"
    )
    expect(teacher(".standings tbody th").first).to_have_text("Ann")
    teacher.press("Bob", "link").shows("95% confidence interval", "#selected")
    bob.shows("Your tree when the test set was revealed (2 leaves)", "#brief")
    with teacher.page.expect_download() as saved:
        teacher.more().press("Download class CSV", "link")
    assert "Petals tell them apart." in saved.value.path().read_text("utf-8-sig")

    teacher.visit("Settings", "link").visit("Delete this room")
    cy.shows("There is no tree at this link")


def test_the_join_link_can_be_pasted_elsewhere(new_tab):
    teacher = new_tab().sample("iris").more().press("Open a room").visit("Open the room")
    code = teacher("#join-code").text_content()
    teacher.press("Copy link").visit("Settings", "link")("#task").focus()
    expect(teacher.keys("Control+v")("#task")).to_have_value(f"{teacher.base}/j/{code}")


def test_only_a_student_on_their_own_device_is_remembered_after_the_browser_closes(new_tab):
    teacher = (
        new_tab().sample("iris").apply().more().press("Open a room").shows("petal width", "#room-columns")
    )
    teacher.page.get_by_label("Hide the gains").check()
    code = teacher.visit("Open the room")("#join-code").text_content()
    shared, own = join(new_tab(), code, "Ann"), new_tab().go(f"/j/{code}")
    own("#name").fill("Bob")
    own.page.get_by_label("It is mine").check()
    expect(own.visit("Join")("[data-node]")).to_have_count(1)
    for tab in shared, own:
        browser = tab.page.context
        lasting = [cookie for cookie in browser.cookies() if cookie["expires"] > 0]
        browser.clear_cookies()
        browser.add_cookies(lasting)
    own.go(f"/j/{code}").shows("Continue as Bob")
    expect(shared.go(f"/j/{code}")("body")).not_to_contain_text("Continue as")
