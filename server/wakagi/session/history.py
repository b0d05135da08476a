"""The log of a session. Each step holds the patch that takes it back; an undo is one more step."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

from wakagi.errors import UserError
from wakagi.messages import Message
from wakagi.session.state import State

# Logged for a step that one undo takes back together with the step before it.
CONTINUES = "continues"
_BY_PATH = ("splits", "passed_over", "labels")


@dataclass(frozen=True, slots=True)
class Heads:
    """The revisions whose patches Undo and Redo would apply."""

    undo: int | None = None
    redo: int | None = None


@dataclass(frozen=True, slots=True)
class LogEntry:
    revision: int
    command: str  # its type
    patch: str
    heads_before: Heads


def patch_between(after: State, before: State) -> str:
    """What turns `after` back into `before`: only the fields, and the splits, that differ."""
    now, then = vars(after), vars(before)
    changed = {name for name in State.model_fields if now[name] is not then[name] and now[name] != then[name]}
    differing: dict[str, Any] = {}
    added: dict[str, dict[str, None]] = {}
    for name in changed.intersection(_BY_PATH):
        new, old = now[name], then[name]
        differing[name] = {path: split for path, split in old.items() if new.get(path) != split}
        added[name] = dict.fromkeys(new.keys() - old.keys())
    patch = before.but(**differing).model_dump(mode="json", include=changed)
    # Present replays the splits in the order made, and a patch alone would put a restored one last.
    if [path for path in after.splits | before.splits if path in before.splits] != list(before.splits):
        patch["order"] = list(before.splits)
    return json.dumps(patch | {name: patch.get(name, {}) | paths for name, paths in added.items()})


def patched(state: State, patch: str) -> State:
    fields, changes = json.loads(state.text), json.loads(patch)
    for name in changes.keys() & set(_BY_PATH):
        changes[name] = {
            path: split for path, split in (fields.get(name, {}) | changes[name]).items() if split
        }
    if order := changes.pop("order", None):
        splits = changes.get("splits", fields["splits"])
        changes["splits"] = {path: splits[path] for path in order}
    return State.model_validate(fields | changes)


def reverted(
    state: State, heads: Heads, command: Literal["undo", "redo"], step_at: Callable[[int], LogEntry]
) -> tuple[State, LogEntry]:
    """The state after an undo or a redo, and the last step that it took back."""
    undoing = command == "undo"
    revision = heads.undo if undoing else heads.redo
    if revision is None:
        raise UserError(
            Message("There is nothing to undo.") if undoing else Message("There is nothing to redo.")
        )
    while revision is not None:
        step = step_at(revision)
        state = patched(state, step.patch)
        revision = step.heads_before.undo if step.command == CONTINUES else None
    return state, step


def heads_after(command: str, revision: int, undone: LogEntry | None) -> Heads:
    """Where Undo and Redo point after a command. `undone` is the step that it took back, if any."""
    if undone is None:
        return Heads(undo=revision)
    if command == "undo":
        return Heads(undo=undone.heads_before.undo, redo=revision)
    return Heads(undo=revision, redo=undone.heads_before.redo)
