"""What the teacher's board and results show of a class."""

import csv
import html
import io
import math
import random
import re
from itertools import combinations
from urllib.parse import unquote

import pytest

from tests.api import Room
from tests.pages import holding, tables_of, text_of
from wakagi.cache import derived
from wakagi.charts.figures import figure
from wakagi.charts.plot import score_plot
from wakagi.classroom.animals import animal_of
from wakagi.classroom.joining import MOST_STUDENTS
from wakagi.web.classroom.dots import kept_apart
from wakagi.web.classroom.results import side_by_side
from wakagi.web.components.rooms.standings import known

SEATS = {animal_of(seat): seat for seat in range(1, 51)}
SEPAL = {"column": "sepal_width_cm", "threshold": 3.05}
PRICES = b"size,kind,price\n" + b"".join(
    b"%d,%s,%d\n" % (size, b"ab"[size > 9 :][:1], size * 7919 % 20 * 1000) for size in range(20)
)


def board(new_browser, room, query="", **headers):
    response = holding(new_browser(**headers), room.key).get(f"/r/{room.id}{query}")
    assert response.status_code == 200
    return response


def chosen_cuts(page):
    """By seat, the cut, the gain and the note that the board lists."""
    ((_, *lines),) = tables_of(page)
    return {
        SEATS[name]: (cut, gain, who.partition(" (")[2].rstrip(")"))
        for cut, gain, who in lines
        for name in re.findall(r"[A-Z]\w+", who)
    }


def thumb_of(page, seat):
    markup = re.search(rf'<a id="seat-{seat}".*?</a>', page.text, re.DOTALL)[0]
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", markup)).split())


def results_of(page):
    """By seat, in the order listed, the text of a student's line."""
    lines = re.findall(r'<a id="result-(\d+)".*?</th>(.*?)</tr>', page.text)
    return {int(seat): " ".join(re.sub(r"<[^>]*>", " ", cells).split()) for seat, cells in lines}


def sheet_of(room):
    return list(csv.DictReader(io.StringIO(room.get("/class.csv").content.decode("utf-8-sig"))))


def test_a_cut_is_a_dot_only_where_the_rooms_curves_measure_it_and_is_listed_anyway(api, new_browser):
    room = Room(api.open(sample="iris").do("split", node="r"), may_edit=True)
    room.join("idle")
    room.join("voter").do("split", node="r", split=SEPAL)
    room.join("entropy").configure(criterion="entropy").do("split", node="r", split=SEPAL)
    room.join("edited").do("set_cell", row=0, column="species", value="virginica").do(
        "split", node="r", split=SEPAL | {"threshold": 3.95}
    )
    room.join("target").do("set_target", column="petal_width_cm").do("split", node="r", split=SEPAL)
    page = board(new_browser, room)
    assert re.findall(r'class="(vote[^"]*)".*?<title>(\w+)', page.text) == [
        ("vote", "Heron"),
        ("vote hollow", "Crane"),
    ]
    assert {seat: note for seat, (_, _, note) in chosen_cuts(page).items()} == {
        2: "",
        3: "different criterion",
        4: "different rows",
        5: "different target",
    }


def test_every_variable_is_ranked_by_how_many_chose_it_and_has_a_card_with_their_dots(api, new_browser):
    wine = api.open(sample="wine")
    room, offers = Room(wine), wine.offers()
    for seat, name in enumerate(["ash", "hue", "hue", "ash", "hue", "alcohol"]):
        room.join(str(seat)).do("split", node="r", split=offers[name]["split"])
    page = board(new_browser, room).text
    ranking = re.findall(r'<li><a href="\?column=([^"]+)".*?<b>(\d+)</b>', page)
    assert ranking[:4] == [("hue", "3"), ("ash", "2"), ("alcohol", "1"), ("proline", "0")]
    assert sorted(unquote(name) for name, _ in ranking) == sorted(offers)
    assert re.findall(r'data-curve="(.*?)"', page) == ["hue"]
    ash = board(new_browser, room, "?column=ash").text
    assert re.findall(r'class="vote".*?<text[^>]*>(\d+)', ash, re.DOTALL) == ["2"]


@pytest.mark.parametrize(
    ("target", "bars"),
    [
        ("y", [("p", [("c0", "750"), ("c1", "250")], "4"), ("q", [("c1", "1000")], "2")]),
        ("n", [("p", [("plain", "216")], "2.5"), ("q", [("plain", "1000")], "10.5")]),
    ],
)
def test_a_category_that_no_one_chose_shows_its_classes_or_means(api, new_browser, target, bars):
    table = "kind,y,n\np,A,0.5\np,A,1.5\np,A,2.5\np,B,5.5\nq,B,10.5\nq,B,10.5"
    task = "regression" if target == "n" else "classification"
    page = board(new_browser, Room(api.open(text=table).do("set_target", column=target, task=task))).text
    lines = re.findall(r"<li><span>([pq])</span>(.*?)<small>(.*?)</small>", page, re.DOTALL)
    assert [
        (name, re.findall(r'class="(\w+)" d="M\d+ 0h(\d+)', bar), end) for name, bar, end in lines
    ] == bars


def test_a_variable_with_no_split_is_still_shown(api, new_browser):
    session = api.open(text="x,rare,y\n" + "".join(f"{x},{int(x == 0)},{'AB'[x > 4]}\n" for x in range(10)))
    page = board(new_browser, Room(session.configure(min_rows_leaf=2)))
    assert "rare 0 chose it This variable cannot split" in text_of(page)


@pytest.mark.parametrize("count", [5, 40, 300, 2000])
def test_no_two_dots_touch_and_every_student_is_in_one(count):
    dice = random.Random(count)
    points = [(round(dice.gauss(300, 90)), dice.randrange(100), seat) for seat in range(count)]
    dots = kept_apart(points, 0.5, 1)
    assert sorted(seat for dot in dots for seat in dot.members) == list(range(count))
    for one, other in combinations(dots, 2):
        assert math.dist((one.x / 2, one.y), (other.x / 2, other.y)) > one.radius + other.radius


def test_a_shared_dot_stands_where_most_of_its_students_do():
    dots = kept_apart([(0, 0, "a"), (9, 0, "b"), (9, 0, "c"), (60, 0, "d")], 1, 1)
    assert [(dot.x, dot.members) for dot in dots] == [(9, ["b", "c", "a"]), (60, ["d"])]


def test_hidden_names_are_distinct_animals_that_outlast_a_classmate(api, new_browser):
    assert len({animal_of(seat) for seat in range(1, MOST_STUDENTS + 1)}) == MOST_STUDENTS
    room = Room(api.open(sample="iris"))
    first, _ = room.join("Ann"), room.join("Bob")
    room.do("remove", session=first.id)
    assert thumb_of(board(new_browser, room), 2).startswith("Heron ")


def test_results_show_one_mark_a_student_and_the_interval_of_the_one_selected(api, new_browser):
    room = Room(api.open(text="x,y\n" + "1,A\n2,B\n" * 20), sealed_share=0.5)
    room.join("1").do("split", node="r"), room.join("2")
    room.do("open_sealed")
    page = board(new_browser, room, "?view=results").text
    assert re.findall(r'class="vote".*?<title>(\w+)', page) == ["Heron", "Otter"]
    assert 'id="selected' not in page
    # Wilson's interval for 20 right of 20 starts at 20 / (20 + 1.96²).
    selected = text_of(board(new_browser, room, "?view=results&a=1"))
    assert "Otter · See the tree 100% 95% confidence interval 83.9% – " in selected


def test_costs_and_labels_hold_in_every_score(api, new_browser):
    """All four have the same split, and differ only in what its leaves predict."""
    room = Room(api.open(text="x,y\n" + "1,A\n1,A\n1,A\n1,B\n2,B\n" * 20), sealed_share=0.25)
    students = [room.join(str(seat)).do("split", node="r") for seat in range(4)]
    board(new_browser, room)
    students[1].configure(costs={"B": 100})
    students[2].do("label", node="r-0", **{"class": "B"})
    students[3].do("label", node="r-0", **{"class": "B"}).do("label", node="r-1", **{"class": "A"})
    (a, mixed_b), (_, pure_b) = (students[0].nodes[leaf]["counts"] for leaf in ("r-0", "r-1"))
    trained = [a + pure_b, mixed_b + pure_b, mixed_b + pure_b, mixed_b]
    tested = [whole - part for whole, part in zip([80, 40, 40, 20], trained, strict=True)]
    page = board(new_browser, room)
    assert [thumb_of(page, seat).split()[1] for seat in (1, 2, 3, 4)] == [f"{right}/75" for right in trained]
    assert [each["sealed"] for each in room.do("open_sealed")] == [right / 25 for right in tested]
    lines = results_of(board(new_browser, room, "?view=results"))
    assert [lines[seat].split()[2] for seat in (1, 2, 3, 4)] == [f"{4 * right}%" for right in tested]


def test_every_grouping_and_every_cut_is_shown_however_many_there_are(api, new_browser):
    rows = "\n".join(f"{x},{'abcdefgh'[x % 8]},{'AB'[x % 3 == 0]}" for x in range(40))
    room = Room(api.open(text="x,kind,y\n" + rows))
    splits = [{"column": "kind", "groups": [[one], list(set("abcdefgh") - {one})]} for one in "abcdefgh"]
    splits += [{"column": "x", "threshold": min(x, 22) + 0.5} for x in range(30)]
    for seat, split in enumerate(splits):
        room.join(str(seat)).do("split", node="r", split=split)
    page = board(new_browser, room)
    assert page.text.count("<li><a ") == 8
    assert sorted(chosen_cuts(page)) == list(range(1, 39))


def test_blanks_sent_opposite_ways_give_two_gains(api, new_browser):
    room = Room(api.open(text="x,y\n1,A\n2,A\n3,B\n4,B\n,A\n,A"))
    for side in 0, 1:
        split = {"column": "x", "threshold": 2.5, "blank_branch": side}
        room.join(str(side)).do("split", node="r", split=split)
    # 4/9 less nothing, and 4/9 less two thirds of a half.
    assert chosen_cuts(board(new_browser, room)) == {
        1: ("x < 2.5, blanks to the left (the top of its curve)", "0.444", ""),
        2: ("x < 2.5, blanks to the right", "0.111", ""),
    }


def test_the_board_draws_the_tree_that_was_handed_in_and_can_show_the_latest(api, new_browser):
    room = Room(api.open(sample="iris"))
    student = room.join("1").do("split", node="r", split=SEPAL)
    student.request("POST", "/hand-in")
    student.do("grow", afresh=True)
    assert "sepal width < 3.05? ✓ handed in" in thumb_of(board(new_browser, room), 1)
    assert board(new_browser, room, "?a=1").text.count("data-node=") == 3
    assert board(new_browser, room, "?a=1&step=2").text.count("data-node=") == len(student.nodes)


def test_a_tree_over_a_later_budget_is_marked_and_not_ranked(api, new_browser):
    room = Room(api.open(sample="iris"), sealed_share=0.3)
    room.join("large").do("grow", max_leaves=3).request("POST", "/hand-in")
    room.join("none"), room.join("small").do("split", node="r")
    room.do("configure", settings={"max_leaves": 2})
    students = room.do("open_sealed")
    assert [(each["over_budget"], each["rank"]) for each in students] == [
        (True, None),
        (False, 2),
        (False, 1),
    ]
    assert [(row["over budget"], row["rank"]) for row in sheet_of(room)] == [
        ("1", ""),
        ("0", "2"),
        ("0", "1"),
    ]
    lines = results_of(board(new_browser, room, "?view=results"))
    assert [(seat, "over the limit" in line) for seat, line in lines.items()] == [
        (3, False),
        (2, False),
        (1, True),
    ]


def play(student, dice, edits):
    """One command of any kind. Some are refused, which is as good a test."""
    node, column = dice.choice(["r", dice.choice(list(student.nodes))]), dice.choice(["a", "b"])
    cut = {"column": column, "threshold": dice.randrange(2, 6) + 0.5, "blank_branch": dice.randrange(2)}
    letters = dice.sample("pqrs", 4)
    commands = [
        {"type": "split", "node": "r", "split": cut},
        {"type": "split", "node": node, "split": cut},
        {"type": "split", "node": "r", "split": {"column": "c", "groups": [letters[:2], letters[2:]]}},
        {"type": "grow", "max_leaves": dice.randrange(2, 7)},
        {"type": "unsplit", "node": node},
        {"type": "undo"},
        {"type": "configure", "settings": {"test_share": dice.choice([0, 0.3]), "seed": dice.randrange(3)}},
        {"type": "configure", "settings": {"criterion": dice.choice(["gini", "entropy", "error"])}},
        *[{"type": "set_cell", "row": dice.randrange(40), "column": column, "value": "3"}] * edits,
    ]
    student.attempt(**dice.choice(commands))
    student.document = student.get()


def own_figures(student):
    root = student.nodes["r"]
    return {
        "leaves": len(student.leaves),
        "train": student.get("/evaluation")["train"]["score"],
        "short": f"{student.correct}/{root['rows']}",
        "split": root["split"],
        "gain": root["gain"],
        "rows": student.get("/rows"),
    }


@pytest.mark.parametrize("seed", range(4))
def test_whatever_students_do_the_teacher_sees_the_figures_that_they_see(api, new_browser, seed):
    dice, is_sealed = random.Random(seed), seed % 2 == 1
    lines = [
        f"{dice.randrange(9)},{dice.choice(['', *range(9)])},{dice.choice('pqrs')},{dice.choice('AABC')}"
        for _ in range(80)
    ]
    options = {"sealed_share": 0.25} if is_sealed else {"may_edit": True}
    room = Room(api.open(text="a,b,c,y\n" + "\n".join(lines)), **options)
    students, counted = [room.join(str(seat)) for seat in range(1, 9)], {}
    first_rows = students[0].get("/rows")
    for seat, student in enumerate(students, 1):
        for move in range(8):
            play(student, dice, edits=not is_sealed)
            if move == 5 and seat % 2:
                student.request("POST", "/hand-in")
                counted[seat] = own_figures(student)
        counted.setdefault(seat, own_figures(student))
    if is_sealed:
        room.do("open_sealed")
        for student in students:
            play(student, dice, edits=False)
    page, documents, sheet = board(new_browser, room), room.get().json()["students"], sheet_of(room)
    cuts, results = chosen_cuts(page), results_of(board(new_browser, room, "?view=results"))
    assert set(cuts) == {seat for seat, own in counted.items() if own["split"]}
    for seat, own in counted.items():
        document, row, split = documents[seat - 1], sheet[seat - 1], own["split"]
        assert document["leaves"] == int(row["leaves"]) == int(results[seat].split()[0]) == own["leaves"]
        assert document["train"] == own["train"]
        assert float(row["training score"]) == pytest.approx(own["train"], abs=5e-5)
        assert float(results[seat].split()[1][:-1]) == pytest.approx(100 * own["train"], abs=0.051)
        assert thumb_of(page, seat).split()[1] == own["short"]
        marks = [document["other_rows"], row["different rows"] == "1", "different rows" in results[seat]]
        assert marks == [own["rows"] != first_rows] * 3
        if split:
            assert cuts[seat][1] == figure(own["gain"])
            assert ("different rows" in cuts[seat][2]) == (own["rows"] != first_rows)
            question = split["column"] + (f" < {split['threshold']:g}" if "threshold" in split else "")
            assert cuts[seat][0].startswith(question)
            assert row["first split"].startswith(question)
        if is_sealed:
            theirs = text_of(holding(new_browser(), students[seat - 1].key).get(f"/s/{document['session']}"))
            train, sealed, right, rows = re.search(
                r"training (\S+), test (\S+) \((\d+) of (\d+)\)", theirs
            ).groups()
            assert re.findall(r"\S+%", results[seat])[:2] == [train, sealed]
            assert document["sealed"] == int(right) / int(rows)
            assert float(row["sealed score"]) == pytest.approx(int(right) / int(rows), abs=5e-5)


def test_the_greedy_trees_cut_from_one_are_those_that_growth_gives(api, new_browser):
    room = Room(api.open(sample="titanic").configure(max_depth=64), sealed_share=0.3)
    for leaves in range(1, 11):
        room.join(str(leaves)).do("grow", max_leaves=leaves)
    grown = {each["leaves"]: 100 * each["sealed"] for each in room.do("open_sealed")}
    ((_, *lines),) = tables_of(board(new_browser, room, "?view=results"))
    assert {int(size): float(score[:-1]) for size, score in lines} == pytest.approx(grown, abs=0.051)


def test_jobs_give_a_large_class_the_same_results(api, new_browser, monkeypatch):
    room = Room(api.open(sample="penguins"), sealed_share=0.3)
    for leaves in 2, 3, 4:
        room.join(str(leaves)).do("grow", max_leaves=leaves)
    students, page = room.do("open_sealed"), text_of(board(new_browser, room, "?view=results"))
    known.clear(), derived.clear()
    for name in "web.components.rooms.standings.QUICK_COST", "classroom.hidden_test_set.QUICK_COST":
        monkeypatch.setattr("wakagi." + name, 0)
    monkeypatch.setattr("wakagi.web.components.rooms.standings._BATCH_COST", 20_000)
    # Only a job's own process can now score a tree.
    monkeypatch.delattr("wakagi.classroom.hidden_test_set.HiddenTestSet.mark")
    assert room.get().json()["students"] == students
    assert text_of(board(new_browser, room, "?view=results")) == page


def test_results_leave_out_a_student_who_predicts_something_else(api, new_browser):
    room = Room(api.open(PRICES, target="kind"), may_edit=True)
    room.join("1").do("grow")
    room.join("2").do("set_target", column="price", task="regression")
    text = text_of(board(new_browser, room, "?view=results"))
    assert "Otter 2 100% Trees that predict a different target are not listed (1 in all)." in text


def test_results_list_hand_ins_and_reasons_but_no_hidden_score(api, new_browser):
    room = Room(api.open(sample="iris"), hide_gains=True)
    room.join("1")
    room.join("2").do("split", node="r", split=SEPAL).request("POST", "/hand-in", json={"reason": "Wide."})
    text = text_of(board(new_browser, room, "?view=results"))
    assert "Handed in: 1 of 2. name leaves handed in Otter 1 Heron 2 ✓ Wide." in text


@pytest.mark.parametrize("language", ["en", "ja"])
def test_no_confirmation_starts_with_a_name_which_htmx_might_run(api, new_browser, language):
    room = Room(api.open(sample="iris"), show_names=True)
    room.join("js:1")
    page = board(new_browser, room, "?view=settings", **{"accept-language": language}).text
    named = [text for text in map(html.unescape, re.findall('hx-confirm="(.*?)"', page)) if "js:1" in text]
    assert (f'lang="{language}"' in page[:50], [text.startswith("js:") for text in named]) == (
        True,
        [False] * 2,
    )


def test_a_student_is_told_both_scores_of_a_regression_tree(api, new_browser):
    room = Room(api.open(sample="cars"), sealed_share=0.5)
    student = room.join("1").do("split", node="r")
    (marks,) = room.do("open_sealed")
    text = text_of(holding(new_browser(), student.key).get(f"/s/{student.id}"))
    told = re.search(r"\(2 leaves\): training RMSE ([\d.]+), test RMSE ([\d.]+)", text).groups()
    assert list(map(float, told)) == pytest.approx([marks["train"], marks["sealed"]], abs=0.01)


def test_only_dots_that_collide_are_moved_apart():
    plot = score_plot([0, 6], [0.5, 1], shares=True)
    left, right, *others = (x for x, _ in side_by_side(plot, [2, 2, 2, 5], [0.9, 0.9, 0.6, 0.9]))
    assert plot.x(1.6) < left < plot.x(2) < right < plot.x(2.4)
    assert others == [round(plot.x(2)), round(plot.x(5))]


def test_score_ticks_stay_within_what_a_score_can_be():
    def labels(scores, shares):
        return [label for _, label in score_plot([1, 2], scores, shares=shares).y_ticks]

    assert labels([0, 1], True) == ["0%", "50%", "100%"]
    assert labels([0.5, 2000], True) == ["0%"]
    assert labels([0, 8000], False) == ["0", "2,000", "4,000", "6,000", "8,000"]


def test_the_pruning_picture_outlives_the_cached_tree(api, new_browser, monkeypatch):
    iris = api.open(sample="iris").do("grow")
    browser, address = holding(new_browser(), iris.key), f"/s/{iris.id}/evaluate?view=size&step=2"
    first, get = browser.get(address).text, derived.get
    monkeypatch.setattr(
        type(derived),
        "get",
        lambda _, key, make, *rest: make() if key[0] == "tree" else get(key, make, *rest),
    )
    assert browser.get(address).text.count(" fallen") == first.count(" fallen") > 0
