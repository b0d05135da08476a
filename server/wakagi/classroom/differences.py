"""How a student's tree has departed from the room's starting point."""

from wakagi.messages import Message
from wakagi.session.state import State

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
