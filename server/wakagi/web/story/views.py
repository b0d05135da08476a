"""The nine steps, and what each one's template draws."""

from collections.abc import Callable
from typing import Any, Literal, NamedTuple

from markupsafe import Markup
from pydantic import BaseModel, Field

from wakagi.charts.skeleton import skeleton
from wakagi.lessons.story import ADELIE, BILL, CHINSTRAP, FLIPPER, GENTOO, SAMPLE, Story, visitors
from wakagi.messages import Message
from wakagi.session.apply import apply
from wakagi.session.commands import Grow
from wakagi.session.workbench import Workbench
from wakagi.web.core import urls
from wakagi.web.core.labels import Labels
from wakagi.web.core.rendering import markup
from wakagi.web.story.lines import Line
from wakagi.web.story.pictures import Mark, dot_plot, leaf_marks, map_of, marks_of, scale_of


class StoryQuery(BaseModel, frozen=True):
    """What the reader is looking at within a step. None of it is stored."""

    visitor: int = Field(0, ge=0)
    answer: int | None = Field(None, ge=0, le=1)  # which of two buttons was pressed
    tree: Literal["small", "best", "full"] = "full"

    def link(self) -> str:
        return urls.query(**self.model_dump(exclude_defaults=True))


def _meet(story: Story, query: StoryQuery) -> dict[str, Any]:
    rows, target = story.two_species, story.start.tree.data.target
    groups = {
        species: [Mark(row, species, False) for row in rows[target[rows] == species].tolist()]
        for species in (ADELIE, GENTOO)
    }
    return {"groups": groups, "flippers": story.values(FLIPPER), "bills": story.values(BILL)}


def _line(story: Story, query: StoryQuery) -> dict[str, Any]:
    rows, flippers = story.two_species, story.values(FLIPPER)
    scale = scale_of(flippers[rows])
    return {
        "line": Line.of(story, FLIPPER, rows, scale),
        "dots": dot_plot(story.stump(rows, FLIPPER, story.first), flippers, scale),
    }


def _predict(story: Story, query: StoryQuery) -> dict[str, Any]:
    tree, waiting = story.stump(story.two_species, FLIPPER, story.first), visitors(story.start.limits)
    visitor = waiting[query.visitor % len(waiting)]
    branch = int(visitor.flipper >= story.first)
    return {"tree": tree, "piles": leaf_marks(tree), "visitor": visitor, "branch": branch}


def _second(story: Story, query: StoryQuery) -> dict[str, Any]:
    tree, rows = story.two_questions.tree, story.one_question.tree.rows_of(story.mixed)
    plane = map_of(story, tree, tree.rows)
    others = [mark.row for mark in plane.marks if mark.is_wrong and mark.row not in rows]
    return {"tree": tree, "plane": plane, "line": Line.of(story, BILL, rows, plane.up, others)}


def _search(story: Story, query: StoryQuery) -> dict[str, Any]:
    rows, bills = story.one_question.tree.rows_of(story.mixed), story.values(BILL)
    scale = scale_of(bills[rows])
    line = Line.of(story, BILL, rows, scale)
    dots = dot_plot(story.stump(rows, BILL, story.second_line), bills, scale)
    return {"line": line, "dots": dots, "curve": line.curve(bills[rows].tolist())}


def _purity(story: Story, query: StoryQuery) -> dict[str, Any]:
    benches = story.tied_lines()
    return {
        "trees": [bench.tree for bench in benches],
        "piles": [leaf_marks(bench.tree) for bench in benches],
        "wrong_later": [apply(bench, Grow(max_leaves=3)).bench.tree.loss for bench in benches],
    }


def _grow(story: Story, query: StoryQuery) -> dict[str, Any]:
    bench = story.with_questions(max(story.questions, 2))
    tree, before = bench.tree, story.with_questions(max(len(bench.state.splits) - 1, 2)).state.splits
    return {
        "tree": tree,
        "plane": map_of(story, tree, tree.rows),
        "outline": skeleton(tree, 170, 150, str),
        "newest": next((node for node in tree.nodes if node.split and node.path not in before), None),
    }


class Tested(NamedTuple):
    """How many rows a tree gets wrong."""

    bench: Workbench
    training: int
    test: int

    @classmethod
    def of(cls, bench: Workbench) -> "Tested":
        wrong = sum(mark.is_wrong for mark in marks_of(bench.tree, bench.test_rows))
        return cls(bench, int(bench.tree.loss), wrong)


def _test(story: Story, query: StoryQuery) -> dict[str, Any]:
    scores = {"small": Tested.of(story.two_questions), "full": Tested.of(story.fully_grown)}
    if scores["small"].test >= scores["full"].test:
        # Poorly placed lines lose to any tree, which says nothing about size.
        scores = {"small": scores["small"], "best": Tested.of(story.best_two_questions)} | scores
    shown = query.tree if query.tree in scores else "full"
    bench = scores[shown].bench
    return {"scores": scores, "shown": shown, "plane": map_of(story, bench.tree, bench.test_rows)}


def _keep(story: Story, query: StoryQuery) -> dict[str, Any]:
    bench = story.with_questions(max(story.questions, 2))
    return {"tree": bench.tree, "piles": leaf_marks(bench.tree)}


class StoryStep(NamedTuple):
    name: str  # of its template
    title: Message
    view: Callable[[Story, StoryQuery], dict[str, Any]]
    questions: int  # how many of the reader's lines come before it


SEQUENCE = (
    StoryStep("meet", Message("Which penguin is which?"), _meet, 0),
    StoryStep("line", Message("Can one line tell them apart?"), _line, 0),
    StoryStep("predict", Message("You have made a decision tree"), _predict, 1),
    StoryStep("second", Message("A third species arrives"), _second, 1),
    StoryStep("search", Message("The computer tries every line"), _search, 2),
    StoryStep("purity", Message("Equal mistakes, but one line is better"), _purity, 2),
    StoryStep("grow", Message("Grow until nothing is wrong"), _grow, 2),
    StoryStep("test", Message("Now try penguins it has never seen"), _test, 2),
    StoryStep("keep", Message("This tree is yours to keep"), _keep, 2),
)


def story_stage(story: Story, index: int, query: StoryQuery) -> Markup:
    step, labels = SEQUENCE[index], Labels(SAMPLE)
    return markup(
        f"story/steps/{step.name}.html",
        story=story,
        steps=SEQUENCE,
        index=index,
        query=query,
        labels=labels,
        classes=labels.classes(story.start),
        ADELIE=ADELIE,
        CHINSTRAP=CHINSTRAP,
        GENTOO=GENTOO,
        FLIPPER=FLIPPER,
        BILL=BILL,
        **step.view(story, query),
    )
