"""A room's settings and state, as its teacher has decided them."""

from typing import Literal, TypeAlias, get_args

from pydantic import Field, field_validator

from wakagi.classroom.homework.records import Homework
from wakagi.classroom.survey import Survey
from wakagi.errors import Forbidden, UserError
from wakagi.messages import Message, one_line
from wakagi.session.state import Record, State

# A student's screens, each named as in its address.
Tab: TypeAlias = Literal["table", "grow", "evaluate", "forest"]
TABS: tuple[Tab, ...] = get_args(Tab)

LONGEST_TITLE, LONGEST_TASK = 80, 1000

PAUSED = Message("Your teacher has paused the class. Your work is kept.")
NO_HOMEWORK = Message("There is no homework here.")


class RoomSettings(Record):
    title: str = Field("", max_length=LONGEST_TITLE)
    task: str = Field("", max_length=LONGEST_TASK)
    hide_gains: bool = False
    max_leaves: int | None = Field(None, ge=1, le=10**6)
    may_grow: bool = True
    may_edit: bool = False
    lock_settings: bool = False
    ask_reason: bool = False
    must_label: bool = False  # every leaf, before handing in
    shared_computers: bool = False
    closed: bool = False
    show_names: bool = False
    tabs: tuple[Tab, ...] = TABS

    @field_validator("title")
    @classmethod
    def _on_one_line(cls, title: str) -> str:
        return one_line(title)

    @field_validator("tabs")
    @classmethod
    def _with_grow(cls, tabs: tuple[Tab, ...]) -> tuple[Tab, ...]:
        return tuple(tab for tab in TABS if tab in tabs or tab == "grow")

    @property
    def settings(self) -> "RoomSettings":
        """The settings alone, without the fields that a request to open a room adds."""
        return RoomSettings(**self.model_dump(include=set(RoomSettings.model_fields)))


class Opening(RoomSettings):
    """The settings, and what can be chosen only as a room opens."""

    sealed_share: float = Field(0, ge=0, lt=1)
    keep_splits: bool | None = None


class RoomState(Record):
    format: Literal[1] = 1
    settings: RoomSettings = RoomSettings()
    sealed_table: str | None = None  # the id of a stored table
    revealed: bool = False
    paused: bool = False
    opened: bool = False  # the sealed set
    survey: Survey | None = None
    homework: Homework | None = None

    @property
    def activity(self) -> str | None:
        """What the class is doing instead of growing trees. It names the students' page and the board."""
        if self.homework:
            return "homework"
        return "survey" if self.survey and self.survey.stage != "started" else None

    @property
    def hides_gains(self) -> bool:
        return self.settings.hide_gains and not self.revealed

    def check_hand_in(self, tree: State, reason: str) -> None:
        if self.paused:
            raise Forbidden(PAUSED)
        if self.opened:
            raise Forbidden(Message("The test set has been revealed, so nothing more can be handed in."))
        self.check_leaves(tree)
        if (
            self.settings.must_label
            and tree.task == "classification"
            and (left := tree.leaves - len(tree.labels))
        ):
            raise UserError(
                Message.counted(
                    "%(count)s leaf has no label yet. Select it, choose what it predicts, then hand in.",
                    "%(count)s leaves have no label yet. Select each, choose what it predicts, then hand in.",
                    left,
                )
            )
        if self.settings.ask_reason and not reason.strip():
            raise UserError(Message("Write a sentence on why you chose this tree."))

    def check_leaves(self, tree: State) -> None:
        check_leaf_budget(self.settings.max_leaves, tree)

    def is_over_budget(self, tree: State) -> bool:
        """Whether the tree has too many leaves, as it may once the teacher lowers the budget."""
        return tree.leaves > (self.settings.max_leaves or tree.leaves)

    def checked(self) -> "RoomState":
        if self.sealed_table and self.settings.may_edit:
            raise UserError(Message("Students cannot edit the table in a room with a hidden test set."))
        return self

    def for_next_class(self, title: str) -> "RoomState":
        settings = self.settings.but(title=one_line(title), closed=False, show_names=False)
        homework = self.homework and self.homework.but(due=None)
        return RoomState(settings=settings, sealed_table=self.sealed_table, homework=homework)


def check_leaf_budget(budget: int | None, tree: State) -> None:
    if budget is not None and tree.leaves > budget:
        raise UserError(
            Message("The limit on leaves in this room is %(count)s. Remove a split first.", count=budget)
        )
