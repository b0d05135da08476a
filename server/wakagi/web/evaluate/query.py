"""What the address of the Evaluate screen can say."""

from typing import Any, Literal

from pydantic import Field

from wakagi.session.workbench import Workbench
from wakagi.tree.rules import DEEPEST
from wakagi.web.components.study import StudyQuery


class EvaluateQuery(StudyQuery, frozen=True):
    on: Literal["train", "test", "hidden"] | None = None
    by: str | None = None  # the column whose values are the groups
    positive: int | None = Field(None, ge=0)  # a class
    threshold: int | None = Field(None, ge=1, le=99)  # in percent: tried on the screen, and not yet stored
    actual: int | None = None  # with `predicted`, a cell of the confusion matrix
    predicted: int | None = None
    rows: int = Field(0, ge=0)  # a page
    x: str | None = None
    y: str | None = None
    node: str | None = None
    row: int | None = None  # counted from 1, as shown
    depth: int | None = Field(None, ge=1, le=DEEPEST)
    step: int | None = Field(None, ge=0)

    def kept(self) -> dict[str, Any]:
        return self.model_dump(include={"on", "by", "positive", "x", "y", "row"}, exclude_none=True)

    def axes(self, bench: Workbench) -> tuple[str | None, str | None]:
        return (self.x, self.y) if self.x else bench.state.regions or (None, None)
