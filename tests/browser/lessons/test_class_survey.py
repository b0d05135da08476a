"""A class answers a survey in Japanese on tablets, grows trees on it, and tests them."""

import csv
import io

from playwright.sync_api import expect

from tests.api import Session
from tests.browser.auditing import faults_of
from tests.browser.network import spoil
from tests.surveys import send

TABLET = {"locale": "ja", "has_touch": True, "width": 820, "height": 1180}
PHONE = TABLET | {"width": 390, "height": 844}
CLASSMATES = 11


def tap(tab, selector):
    tab(selector).tap()
    return tab.settle()


def join(student, code, name):
    student.go(f"/j/{code}")("#name").fill(name)
    return student.visit("参加")


def answer_for_classmates(server, code):
    """Those who slept six hours or less are sleepy. The last one writes an absurd age."""
    with server.client() as client:
        for seat in range(CLASSMATES):
            joined = client.post("/api/rooms/join", json={"code": code, "name": f"classmate {seat}"})
            given = {"睡眠時間": 4 + seat / 2, "眠い": "はい" if seat < 5 else "いいえ"}
            sent = send(
                Session(client, joined.json()), given | {"年齢": 999 if seat == CLASSMATES - 1 else 15}
            )
            assert sent.status_code == 204, sent.text


def open_survey(teacher):
    teacher.go().follow("#class-survey").press("質問を1つ足す").page.keyboard.type("年例")
    teacher.keys("Enter").press("アンケートを始める").shows("選択肢", "#survey-fault-4")
    teacher("#survey-question-4 select").select_option("number")
    assert faults_of(teacher.page, 360) == []
    return teacher.visit("アンケートを始める")("#join-code").text_content()


def answer_while_the_teacher_interrupts(hana, teacher):
    """What she has typed outlasts a survey closed too soon, a corrected question and a refusal."""
    hana("[name=q0]").fill("65")
    hana("[name=q4]").fill("１５")
    for option in ("よくある", "ゲーム", "いいえ"):
        hana.page.get_by_label(option, exact=True).tap()
    teacher.press("回答を締め切る")
    hana.shows("締め切られました")
    teacher.press("回答の受付を再開").visit("質問を直す", "link")
    teacher("#survey-question-4 [name=text]").fill("年齢")
    teacher.visit("質問を保存")
    hana.shows("年齢").press("回答を送信").shows("16", "#survey-q0 .problem")
    expect(hana("[name=q0]")).to_have_value("65")
    assert faults_of(hana.page, 360) == []
    hana("[name=q0]").fill("６．７５時間")
    spoil(hana, delay=200)("#survey-send").dblclick()
    spoil(hana.shows("回答を受け付けました"))


def check_the_table(teacher):
    teacher.press("回答を締め切る")
    expect(teacher("tr:has-text('6.75') td")).to_contain_text(["6.75", "よくある", "ゲーム", "いいえ", "15"])
    expect(teacher("tbody tr:first-child mark")).to_have_text("999")
    assert faults_of(teacher.page, 360) == []
    teacher("tr:has(mark)").get_by_role("button", name="修正…").click()
    teacher.page.get_by_role("textbox", name="年齢").fill("16")
    expect(teacher.visit("この行を保存")("mark")).to_have_count(0)


def test_a_class_goes_from_a_survey_to_the_revealed_test_set(new_tab, server):
    teacher = new_tab(locale="ja", height=768)
    code = open_survey(teacher)
    hana = join(new_tab(**TABLET), code, "１")
    answer_while_the_teacher_interrupts(hana, teacher)
    answer_for_classmates(server, code)
    expect(teacher("#survey-count")).to_have_text("12")
    assert faults_of(teacher.page, 360) == []
    check_the_table(teacher)

    # The teacher forgets the test set, and goes back for it.
    teacher.visit("木づくりを始める")
    tap(hana, "#apply-button").shows("12件中12件が正解", "#score")
    teacher.more().visit("回答の確認に戻る")
    hana.shows("回答を受け付けました")
    teacher("tr:has-text('4.5')").get_by_role("button", name="削除").click()
    teacher.shows("11行")("#survey-sealed").select_option("0.3")
    teacher("#survey-hide").check()
    teacher.visit("木づくりを始める")

    ken = join(new_tab(**PHONE), code, "2")
    hana.shows("あなたは「カワウソ」です", "#own-animal").shows("葉1枚", "#score")
    expect(hana(".curve .gain, #grow-for-me")).to_have_count(0)
    for student, cut in ((hana, "６．２５"), (ken, "7.25")):
        tap(student, '[data-curve="睡眠時間"] .card-head')("#threshold").fill(cut)
        tap(student, "#apply-button")
    hana.shows("8件中8件が正解", "#score")
    teacher.shows("13人中2人が分割を選びました").shows("カワウソ", "#seat-1").click("#pause")
    ken.shows("前を見ましょう")
    teacher.click("#seat-1").click("#seat-13")
    expect(teacher(".picked-tree")).to_contain_text(["8件中8件が正解", "睡眠時間 < 7.25？"])
    teacher.click("#reveal").click("#pause").click("#back").shows("2人", '[data-curve="睡眠時間"] .card-head')
    assert faults_of(teacher.page, 1024) == []
    ken.shows("最良", "#cut")

    tap(tap(hana, "#hand-in"), "#hand-in-now").shows("提出しました")
    teacher.press("テストデータを公開").shows("100%", "tr:has(#result-1) b")
    hana.shows("テストデータ 100%（3件中3件が正解）", "#brief")
    assert faults_of(teacher.page, 360) == []
    with teacher.page.expect_download() as saved:
        teacher.more().click("#class-csv")
    row, *_ = csv.DictReader(io.StringIO(saved.value.path().read_text("utf-8-sig")))
    assert (row["名前"], row["葉の数"]) == ("1", "2")
    assert row["最初の分割"].replace("\xa0", " ") == "睡眠時間 < 6.25？"
