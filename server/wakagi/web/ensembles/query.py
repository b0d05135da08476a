"""What the address of the Many trees screen can say."""

from typing import Any
from urllib.parse import parse_qsl, urlencode

from pydantic import Field, field_validator

from wakagi.session.studies.runs import Run
from wakagi.session.workbench import Workbench
from wakagi.tree.ensembles.forest import usual_columns
from wakagi.web.components.study import StudyQuery


class EnsembleQuery(StudyQuery, Run, frozen=True):
    pin: str = ""  # the settings of the pinned run, themselves written as a query
    tree: int = Field(1, ge=1)  # the one being looked at, counted from 1
    step: int = Field(0, ge=0)
    page: int = Field(0, ge=0)
    row: int | None = None
    x: str | None = None
    y: str | None = None
    label: int | None = Field(None, ge=0)  # the class whose boosted trees are shown
    variables: str = "axes"  # or "all": those that the boosting in the pictures may use
    play: bool = Field(False, exclude=True)  # so that any link but the next step's stops it

    @field_validator("pin")
    @classmethod
    def _is_a_run(cls, pin: str) -> str:
        Run.model_validate(dict(parse_qsl(pin)))
        return pin

    def kept(self) -> dict[str, Any]:
        return self.model_dump(
            include={*Run.model_fields, "pin", "row", "x", "y", "variables"}, exclude_defaults=True
        )

    def without_usual(self, bench: Workbench) -> "EnsembleQuery":
        """The form sends every field, but one that was left alone must go on following the table."""
        usual = {"columns": usual_columns(bench.tree.data), "seed": bench.state.settings.seed}
        return self.model_copy(update={name: None for name in usual if getattr(self, name) == usual[name]})

    @property
    def number(self) -> int:
        """The tree being looked at, which may have been chosen when there were more."""
        return min(self.tree, self.trees)

    def row_in(self, rows: int) -> int | None:
        """The index of the row that was asked for, in a table of so many."""
        return None if self.row is None else max(1, min(self.row, rows)) - 1

    def as_pin(self) -> str:
        """The number of trees is left out, so that the pinned curve is always as long as the others."""
        settings = self.model_dump(include=Run.model_fields.keys() - {"trees"}, exclude_defaults=True)
        return urlencode(settings | {"method": self.method})

    def pinned(self) -> Run | None:
        return Run.model_validate(dict(parse_qsl(self.pin)) | {"trees": self.trees}) if self.pin else None
