"""What a teacher has decided for a room, and what that allows its students."""

import secrets
import unicodedata
from typing import Annotated, Any, Literal, NamedTuple, TypeAlias, get_args

from pydantic import Field, TypeAdapter, field_validator

from wakagi.classroom.homework.records import Homework, SetDue, Sheet
from wakagi.classroom.survey import Survey
from wakagi.classroom.survey_commands import SurveyCommand
from wakagi.errors import Forbidden, UserError
from wakagi.messages import Message, printable
from wakagi.session.commands import (
    Command,
    Configure,
    Grow,
    Label,
    Prune,
    Revert,
    SetDetail,
    ShowRegions,
    SplitNode,
    Unsplit,
)
from wakagi.session.state import Record, State

# No two of these look alike.
CODE_LETTERS = "2346789ACDEFHJKMNPQRTWXY"
CODE_SECONDS = 7 * 24 * 3600
# Homework stays open, so its code lasts for a school year.
HOMEWORK_CODE_SECONDS = 366 * 24 * 3600
LONGEST_NAME = 30
MOST_STUDENTS = 2000

# A student's screens, each named as in its address.
Tab: TypeAlias = Literal["table", "grow", "evaluate", "forest"]
TABS: tuple[Tab, ...] = get_args(Tab)

PAUSED = Message("Your teacher has paused the class. Your work is kept.")
LOCKED = Message("Your teacher has locked the settings.")
FIXED = Message("The table cannot be changed in this room.")
HIDDEN = Message("Your teacher is keeping the best splits hidden for now. Choose your own cut.")
NO_HOMEWORK = Message("There is no homework here.")

OTHER_TARGET = Message("different target")
OTHER_ROWS = Message("different rows")
OTHER_CRITERION = Message("different criterion")


def has_other_rows(tree: State, start: State) -> bool:
    """Whether a student has edited the room's table, or holds out other rows of it."""
    return (tree.table, tree.test_rows) != (start.table, start.test_rows)


def differences(tree: State, start: State) -> tuple[Message, ...]:
    """Why a student's gains cannot be compared with those of the room's starting point."""
    if (tree.target, tree.task) != (start.target, start.task):
        return (OTHER_TARGET,)
    other_criterion = tree.settings.criterion != start.settings.criterion
    return (OTHER_ROWS,) * has_other_rows(tree, start) + (OTHER_CRITERION,) * other_criterion


def one_line(text: str) -> str:
    return printable(" ".join(text.split()))


class RoomSettings(Record):
    title: str = Field("", max_length=80)
    task: str = Field("", max_length=1000)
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
        _keep_within(self.settings.max_leaves, tree)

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


class Switch(Record):
    type: Literal["show_gains", "hide_gains", "pause", "resume", "open_sealed", "renew_code"]


class ConfigureRoom(Record):
    type: Literal["configure"]
    settings: dict[str, Any]


class Rename(Record):
    type: Literal["rename"]
    session: str
    name: str


class Remove(Record):
    type: Literal["remove"]
    session: str


RoomCommand: TypeAlias = Annotated[
    Switch | ConfigureRoom | Rename | Remove | SetDue | SurveyCommand, Field(discriminator="type")
]
ROOM_COMMANDS: TypeAdapter[RoomCommand] = TypeAdapter(RoomCommand)


def apply_to_room(room: RoomState, command: Switch | ConfigureRoom | SetDue) -> RoomState:
    if isinstance(command, SetDue):
        if room.homework is None:
            raise UserError(NO_HOMEWORK)
        return room.but(homework=room.homework.but(due=command.due))
    if isinstance(command, ConfigureRoom):
        settings = RoomSettings.model_validate(room.settings.model_dump() | command.settings)
        return room.but(settings=settings, revealed=room.revealed and room.settings.hide_gains).checked()
    if command.type == "open_sealed" and room.sealed_table is None:
        raise UserError(Message("This room has no hidden test set."))
    changes: dict[str, dict[str, Any]] = {
        "show_gains": {"revealed": True},
        "hide_gains": {"revealed": False, "settings": room.settings.but(hide_gains=True)},
        "pause": {"paused": True},
        "resume": {"paused": False},
        "open_sealed": {"opened": True},
    }
    return room.but(**changes.get(command.type, {}))


def new_code() -> str:
    return "".join(secrets.choice(CODE_LETTERS) for _ in range(6))


def tidy_code(typed: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", typed[:40]))).upper()


def tidy_name(typed: str) -> tuple[str, str]:
    """The name as shown, and the form in which two names count as the same: seat 03 is seat 3."""
    name = one_line(unicodedata.normalize("NFKC", typed[:1000]))
    if not 0 < len(name) <= LONGEST_NAME:
        raise UserError(
            Message("Type a seat number or a nickname, of at most %(limit)s characters.", limit=LONGEST_NAME)
        )
    return name, str(int(name)) if name.isdecimal() else name.casefold()


class Permissions(NamedTuple):
    """What the caller may see and do in one session."""

    writes: bool = True
    sees_gains: bool = True
    grows: bool = True  # by machine, which includes seeing the machine's trees
    edits: bool = True
    configures: bool = True
    max_leaves: int | None = None
    paused: bool = False
    tabs: tuple[Tab, ...] = TABS
    activity: str | None = None  # the one page that takes the place of all the tabs
    must_label: bool = False

    @classmethod
    def of_student(cls, room: RoomState, sheet: Sheet | None) -> "Permissions":
        settings, sees = room.settings, not room.hides_gains
        return cls(
            True,
            sees,
            sees and settings.may_grow,
            settings.may_edit,
            not settings.lock_settings,
            settings.max_leaves,
            room.paused,
            settings.tabs,
            None if sheet and sheet.is_finished else room.activity,
            settings.must_label,
        )

    @classmethod
    def of_onlooker(cls, *, sees_gains: bool = True, must_label: bool = False) -> "Permissions":
        return cls(
            writes=False,
            sees_gains=sees_gains,
            grows=sees_gains,
            edits=False,
            configures=False,
            must_label=must_label,
        )

    @property
    def copies(self) -> bool:
        """Whether the table may be taken elsewhere, where none of a room's rules would hold."""
        is_free = self.grows and self.configures and self.max_leaves is None and not self.paused
        return self.sees_gains and not self.activity and (is_free or not self.writes)

    def require_copies(self) -> None:
        self.require_unpaused()
        self.require_gains()
        if not self.copies:
            raise Forbidden(Message("You cannot make a copy while your teacher limits how trees are grown."))

    def require_gains(self) -> None:
        if not self.sees_gains:
            raise Forbidden(HIDDEN)

    def require_growth(self) -> None:
        self.require_gains()
        if not self.grows:
            raise Forbidden(Message("In this room, trees are grown by hand."))

    def require_unpaused(self) -> None:
        if self.paused:
            raise Forbidden(PAUSED)

    def permit(self, command: Command) -> Command:
        """The command as it may be run: growth keeps to the leaf budget."""
        self.require_unpaused()
        if isinstance(command, SplitNode) and command.split is None:
            self.require_gains()
        if not self.configures and (
            isinstance(command, Configure) or (isinstance(command, Grow) and command.depth is not None)
        ):
            raise Forbidden(LOCKED)
        if isinstance(command, Grow):
            self.require_growth()
            return command.but(
                max_leaves=min(filter(None, (command.max_leaves, self.max_leaves)), default=None)
            )
        on_the_tree = SplitNode | Unsplit | Label | Prune | Configure | SetDetail | ShowRegions | Revert
        if not self.edits and not isinstance(command, on_the_tree):
            raise Forbidden(FIXED)
        return command

    def check_budget(self, before: State, after: State) -> None:
        if after.leaves > before.leaves:
            _keep_within(self.max_leaves, after)

    def check_revert(self, before: State, after: State) -> None:
        """Refuses an undo or redo that changes something that the caller's commands could not."""
        if not self.configures and after.settings != before.settings:
            raise Forbidden(LOCKED)
        if not self.edits and any(
            getattr(after, it) != getattr(before, it) for it in ("table", "target", "task")
        ):
            raise Forbidden(FIXED)


def _keep_within(budget: int | None, tree: State) -> None:
    if budget is not None and tree.leaves > budget:
        raise UserError(
            Message("The limit on leaves in this room is %(count)s. Remove a split first.", count=budget)
        )
