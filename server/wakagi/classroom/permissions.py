"""What a room's rules allow one caller to see and do."""

from typing import NamedTuple

from wakagi.classroom.homework.records import Sheet
from wakagi.classroom.rooms import PAUSED, TABS, RoomState, Tab, check_leaf_budget
from wakagi.errors import Forbidden
from wakagi.messages import Message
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
from wakagi.session.state import State

LOCKED = Message("Your teacher has locked the settings.")
FIXED = Message("The table cannot be changed in this room.")
HIDDEN = Message("Your teacher is keeping the best splits hidden for now. Choose your own cut.")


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
            sees_gains=sees,
            grows=sees and settings.may_grow,
            edits=settings.may_edit,
            configures=not settings.lock_settings,
            max_leaves=settings.max_leaves,
            paused=room.paused,
            tabs=settings.tabs,
            activity=None if sheet and sheet.is_finished else room.activity,
            must_label=settings.must_label,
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
            check_leaf_budget(self.max_leaves, after)

    def check_revert(self, before: State, after: State) -> None:
        """Refuses an undo or redo that changes something that the caller's commands could not."""
        if not self.configures and after.settings != before.settings:
            raise Forbidden(LOCKED)
        if not self.edits and any(
            getattr(after, it) != getattr(before, it) for it in ("table", "target", "task")
        ):
            raise Forbidden(FIXED)
