"""A line that the reader drags. Every place where it can stop is worked out here, so dragging never waits."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from wakagi.cache import derived
from wakagi.charts import marks
from wakagi.charts.figures import exact
from wakagi.charts.scales import Scale
from wakagi.lessons.story import FLIPPER, SAMPLE, Story
from wakagi.tree.arrays import Ints
from wakagi.web.core.labels import Labels
from wakagi.web.story.pictures import marks_of


class Place(NamedTuple):
    """What follows from putting a line at a threshold."""

    threshold: float
    guesses: list[int]  # the species predicted below it and above it
    wrong: list[int]  # rows


def try_line(story: Story, rows: Ints, column: str, threshold: float) -> Place:
    def make() -> Place:
        tree = story.stump(rows, column, threshold)
        guesses = [int(child.prediction) for child in tree.root.children]
        return Place(threshold, guesses, [mark.row for mark in marks_of(tree, rows) if mark.is_wrong])

    return derived.get(("story line", rows.tobytes(), column, threshold), make, lambda _: 2000)


@dataclass(frozen=True)
class Line:
    story: Story
    scale: Scale
    places: list[Place]
    now: Place

    @classmethod
    def of(
        cls, story: Story, column: str, rows: Ints, scale: Scale, others: list[int] | None = None
    ) -> "Line":
        """The reader's line on this column. `others` are rows elsewhere in the picture that are wrong."""
        thresholds, now = (
            (story.first_places, story.first)
            if column == FLIPPER
            else (story.second_places, story.second_line)
        )
        tried = {each: try_line(story, rows, column, each) for each in sorted({*thresholds, now})}
        places = {each: place._replace(wrong=place.wrong + (others or [])) for each, place in tried.items()}
        return cls(story, scale, list(places.values()), places[now])

    @cached_property
    def best(self) -> Place:
        return min(self.places, key=lambda place: len(place.wrong))

    @cached_property
    def mistakes(self) -> Scale:
        """The upright axis of a curve of mistakes, in the top part of a picture."""
        return Scale(0, max(len(place.wrong) for place in self.places), 50, 4)

    def curve(self, values: list[float]) -> str:
        """The path of that curve, which changes as the line passes each of these values."""
        points = []
        for place in self.places:
            below = max(value for value in values if value < place.threshold)
            above = min(value for value in values if value >= place.threshold)
            points += [(self.scale(value), self.mistakes(len(place.wrong))) for value in (below, above)]
        return "M" + "L".join(f"{x:.2f} {y:.2f}" for x, y in points)

    @cached_property
    def stops(self) -> list[dict[str, Any]]:
        """The places, as the template and the script draw them."""
        labels = Labels(SAMPLE)
        names = labels.classes(self.story.start)
        guesses = [labels.phrase("Guess %(species)s", species=name) for name in names]
        return [
            {
                "value": place.threshold,
                "at": round(self.scale(place.threshold), 2),
                "height": round(self.mistakes(len(place.wrong)), 2),
                "label": labels.phrase("%(length)s mm", length=exact(place.threshold)),
                "score": labels.phrase("%(count)s wrong", count=len(place.wrong)),
                "sides": [[marks.colour(species), guesses[species]] for species in place.guesses],
                "wrong": place.wrong,
            }
            for place in self.places
        ]

    @property
    def index(self) -> int:
        return self.places.index(self.now)
