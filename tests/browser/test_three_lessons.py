"""Three whole lessons, each on the kind of device that its class would use."""

import csv
import io
import re

from playwright.sync_api import expect

TABLET = {"locale": "ja", "has_touch": True, "width": 1180, "height": 760}


def tap(tab, selector):
    tab(selector).tap()
    return tab.settle()


def open_room(teacher, *ticks):
    tap(tap(teacher, "#more > summary"), "#room")
    for name in ticks:
        tap(teacher, f"[name={name}]")
    return teacher.follow("#open-room")("#join-code").text_content()


def join(student, code, name):
    student.go(f"/j/{code}")("#name").fill(name)
    return student.visit("参加")


def survey():
    """Those who sleep under seven hours are sleepy, whatever they had for breakfast."""
    lines = ["氏名,睡眠時間,朝食,眠気"]
    for seat in range(24):
        hours = 5 + seat % 4
        name = "佐鈴高田伊渡"[seat % 6] + "藤木橋中"[seat // 6] + "さん"
        breakfast = "" if seat in (3, 10) else ("パン", "ごはん", "なし")[seat % 3]
        typed = "" if seat == 4 else chr(ord("０") + hours) if seat % 3 else hours
        lines.append(f"{name},{typed},{breakfast},{'眠い' if hours < 7 else '元気'}")
    return "\r\n".join(lines).encode("shift_jis")


def reach(tab, selector, key="Tab"):
    """Moves the focus there by keyboard."""
    for _ in range(60):
        if tab.page.evaluate("selector => document.activeElement.matches(selector)", selector):
            return tab
        tab.page.keyboard.press(key)
    raise AssertionError(f"{key} never reaches {selector}")


def enter(tab, selector, key="Tab"):
    return reach(tab, selector, key).keys("Enter")


def leave_by(tab, selector, key="Tab"):
    with reach(tab, selector, key).page.expect_navigation():
        tab.page.keyboard.press("Enter")
    return tab.settle()


def type_into(tab, selector, text, key="Tab"):
    reach(tab, selector, key).keys("ControlOrMeta+a").page.keyboard.type(text)
    return tab


def test_a_first_lesson_in_japanese_on_tablets(new_tab):
    teacher = new_tab(**TABLET).sample("iris")
    code = open_room(teacher, "hide_gains")
    hana, ken = (join(new_tab(**TABLET), code, name) for name in ("1", "2"))
    expect(hana(".curve .gain")).to_have_count(0)
    for student, column, cut in ((hana, "petal_length_cm", "２．５"), (ken, "sepal_width_cm", "3.05")):
        tap(student, f'[data-curve="{column}"] .curve')("#threshold").fill(cut)
        tap(student, "#apply-button")
    hana.shows("150件中100件が正解", "#score")
    teacher.shows("2人中2人が分割を選びました")

    tap(teacher, "#pause")
    ken.shows("前を見ましょう")
    tap(tap(teacher, "#seat-1"), "#seat-2")
    expect(teacher(".picked-tree")).to_contain_text(["花弁の長さ < 2.5？", "がく片の幅 < 3.05？"])
    for button in ("#reveal", "#pause", "#back"):
        tap(teacher, button)
    expect(teacher(".vote")).to_have_count(2)
    teacher.shows("0.333", '[data-curve="petal_length_cm"]')
    ken.shows("最良まであと", "#cut")

    tap(hana, "#grow-for-me > summary").press("木全体を育てる").shows("150件中146件が正解", "#score")
    hana.visit("評価", "link").view("trace")
    for field, value in (("#v2", "5.6"), ("#v3", "２．１")):
        hana(field).fill(value)
    hana.press("予測する").shows("virginica", "#verdict")
    expect(hana("#verdict")).to_be_in_viewport(ratio=1)
    expect(hana("#trace-row")).to_have_value("")

    teacher.upload(survey(), "アンケート.csv").shows("24件").visit("木を育てはじめる")
    join(hana, open_room(teacher, "ask_reason"), "1")
    expect(hana("[data-curve] .card-head > :first-child b")).to_have_text(["睡眠時間", "朝食"])
    tap(hana, "#apply-button").shows("睡眠時間 < 6.5？", '[data-node="r"]').shows("24件中24件が正解")
    tap(hana, "#hand-in")("[name=reason]").fill("よく寝た人は元気だから")
    tap(hana, "#hand-in-now").shows("提出しました")
    expect(hana("#dialog")).not_to_contain_text("テストデータ")
    teacher.visit("結果", "link").shows("よく寝た人は元気だから", ".standings")
    with teacher.page.expect_download() as saved:
        tap(tap(teacher, "#more > summary"), "#class-csv")
    (row,) = csv.DictReader(io.StringIO(saved.value.path().read_text("utf-8-sig")))
    assert [row[name].replace("\xa0", " ") for name in ("名前", "葉の数", "最初の分割", "理由")] == [
        "1",
        "2",
        "睡眠時間 < 6.5？",
        "よく寝た人は元気だから",
    ]


def test_a_lesson_on_overfitting_by_keyboard_alone(new_tab):
    teacher, student = new_tab().go(), new_tab().go()
    enter(teacher, "#more-samples > summary")
    enter(enter(leave_by(teacher, "[value=moons_noise030]"), "#more > summary", "Shift+Tab"), "#room")
    reach(teacher, "[name=sealed_share]", "Shift+Tab").keys("ArrowDown", "ArrowDown")
    code = leave_by(teacher, "#open-room")("#join-code").text_content()
    leave_by(type_into(student, "#code", code), ".join-box button")
    leave_by(type_into(student, "#name", "Kim"), "form.stack button").shows("of 210 correct", "#score")

    enter(enter(enter(student, "#settings > summary"), "#advanced > summary"), "#set-regions")
    type_into(student, "#max_depth", "30", "Shift+Tab").keys("Enter").keys("Escape")
    for arrows, path in (((), "r"), (("ArrowDown",), "r-0"), (("ArrowDown", "ArrowRight"), "r-1")):
        reach(student, "[data-node]", "Shift+Tab" if arrows else "Tab").keys(*["ArrowUp"] * 3, *arrows)
        expect(student.node(path)).to_be_focused()
        expect(student.keys("Enter")(".chosen [role=slider]")).to_be_focused()
        student.keys("ArrowRight").keys("Enter").keys("Enter")
    student.shows("4 leaves", "#score")
    expect(student("#beside .regions path")).to_have_count(2)
    expect(student('#tree a:not([tabindex="-1"])')).to_have_count(1)

    enter(student, "#grow-for-me > summary", "Shift+Tab").keys("Tab", "Tab", "Tab", "Enter")
    student.shows("210 of 210 correct", "#score")
    expect(leave_by(student, '.tabs [href$="evaluate"]', "Shift+Tab")("main")).to_be_focused()
    reach(enter(student, "#view-size"), "#alpha").keys("End").shows("→ 1 leaf", "#pruned")
    best = re.findall(r"[\d.]+\b", student("#best-size").inner_text())
    enter(student, "#best-step").shows(f"→ {best[0]} leaves", "#pruned")
    before, leaves, error, validated = re.findall(r"[\d.]+", student("#pruned").inner_text())
    assert [leaves, validated] == best
    expect(student("#alpha")).to_have_value(student("#alpha").get_attribute("value"))
    if leaves == before:
        # Rows are sealed at random, and about one draw in a hundred favours the whole tree.
        reach(student, "#alpha", "Shift+Tab").keys("ArrowRight")
        expect(student("#prune")).to_be_enabled()
        _, leaves, error, _ = re.findall(r"[\d.]+", reach(student, "#best-step")("#pruned").inner_text())
    expect(enter(student, "#prune", "Shift+Tab")("#alpha")).to_be_focused()
    enter(enter(student, "#hand-in", "Shift+Tab"), "#hand-in-now").shows("until the test set is revealed")

    enter(teacher, "#open-sealed").shows("With only 90 test rows")
    *_, trained, sealed = teacher(".standings tbody td").all_inner_texts()[:3]
    assert round(float(trained[:-1]) + float(error)) == 100
    right = round(float(sealed[:-1]) * 0.9)
    student.keys("Escape").shows(
        f"Your handed-in tree ({leaves} leaves): training {trained}, test {sealed} ({right} of 90)",
        "#brief",
    )

    leave_by(student, '.tabs [href$="forest"]', "Shift+Tab").shows("210 rows are drawn")
    expect(enter(enter(student, "#step-on"), "#step-back", "Shift+Tab")("#step-on")).to_be_focused()
    enter(type_into(student, "#plan-trees", "20", "Shift+Tab").keys("Enter"), "#view-regions", "Shift+Tab")
    student.shows("Random forest (trees: 20)")
    with enter(enter(student, "#more > summary", "Shift+Tab"), "#export").page.expect_download() as saved:
        enter(student, "#export-python")
    source, names = saved.value.path().read_text("utf-8"), {}
    exec(source, names)
    assert len(re.findall(r"^ +return '", source, re.MULTILINE)) == int(leaves)
    assert names["predict"]({"x1": 0, "x2": 1}) != names["predict"]({"x1": 1.2, "x2": -0.6})
