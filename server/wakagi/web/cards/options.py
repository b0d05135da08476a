"""What the teacher chooses on the page, as it is in the address."""

from typing import Literal

from pydantic import BaseModel

from wakagi.export.cards import CARDS, fits_on_cards, too_many_cards
from wakagi.session.workbench import Workbench
from wakagi.web.core import urls


class Options(BaseModel):
    """An option that is None depends on the table."""

    view: Literal["cards", "questions", "key"] = "cards"
    rows: Literal["all", "few"] | None = None
    answers: Literal["back", "front", "none"] = "back"
    test: Literal["yes", "no"] | None = None
    thresholds: Literal["blank", "given"] = "blank"

    def settled(self, bench: Workbench) -> "Options":
        """Refuses what cannot be printed, before any work is done."""
        bench.require_growable()
        if self.rows == "all" and not fits_on_cards(bench):
            raise too_many_cards()
        # A small table has no rows to spare, and a tree already grown has seen them all.
        spares_rows = len(bench.tree.rows) >= 2 * CARDS and not bench.state.splits
        usual = {"rows": "all" if fits_on_cards(bench) else "few", "test": "yes" if spares_rows else "no"}
        return Options.model_validate(usual | self.model_dump(exclude_none=True))

    def address(self, view: str) -> str:
        return urls.query(**self.model_dump() | {"view": view})
