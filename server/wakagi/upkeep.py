"""The operator's commands: recover, backup, restore and purge."""

import re
import shutil
import sys
import tempfile
import time
from argparse import ArgumentTypeError
from contextlib import closing
from pathlib import Path

from wakagi.messages import printable
from wakagi.settings import Settings
from wakagi.store import upkeep
from wakagi.store.blobs import Blobs
from wakagi.store.database import Database
from wakagi.store.rights import Rights, new_secret
from wakagi.store.sessions import Sessions

_DELETED_AT_ONCE = 200


def days(text: str) -> float:
    """`90`, `90d`, `12w`, `6m` or `1y`."""
    found = re.fullmatch(r"(\d+(?:\.\d+)?) ?([dwmy]?)", text)
    if not found:
        raise ArgumentTypeError("give an age such as 90d, 12w, 6m or 1y")
    return float(found[1]) * {"w": 7, "m": 30, "y": 365}.get(found[2], 1)


def _list(works: list[upkeep.Work]) -> None:
    for work in works:
        when = time.strftime("%Y-%m-%d %H:%M", time.localtime(work.updated))
        # Users' text must not steer the terminal.
        label = printable(work.name or work.title)
        print(f"{work.id}  {when}  {work.kind:<7}  {label}")


def recover(database: Database, settings: Settings, ids: list[str]) -> None:
    works = upkeep.all_work(database)
    if not ids:
        _list(works)
        print("For a new private link to any of these, run: wakagi recover ID")
    if unknown := set(ids) - {work.id for work in works}:
        sys.exit(f"wakagi: nothing has the id {', '.join(sorted(unknown))}")
    for work_id in ids:
        print(f"{settings.addresses()[0]}/resume#{Rights(database).give(work_id, new_secret(), is_key=True)}")


def _file_database(path: Path) -> Database:
    database = Database(f"sqlite:///{path}")
    database.migrate()
    return database


def backup(database: Database, file: Path) -> None:
    if file.exists():
        sys.exit(f"wakagi: {file} exists already")
    # The file appears only once it is whole, and only its owner may read it.
    with tempfile.TemporaryDirectory(dir=file.parent) as folder:
        unfinished = Path(folder, "backup")
        unfinished.touch(0o600)
        with closing(_file_database(unfinished)) as target:
            upkeep.copy_everything(database, target)
        unfinished.rename(file)
    print(f"Saved {file}")


def restore(database: Database, file: Path) -> None:
    if not upkeep.is_empty(database):
        sys.exit("wakagi: the database holds work already; restore into an empty one")
    with tempfile.TemporaryDirectory() as folder:
        # An older backup must be migrated, and the backup itself must not change.
        copy = Path(shutil.copyfile(file, Path(folder, "backup")))
        with closing(_file_database(copy)) as source:
            upkeep.copy_everything(source, database)
    print(f"Restored {file}")


def purge(database: Database, older_than: float, *, yes: bool) -> None:
    since = int(time.time() - older_than * 86400)
    listed = upkeep.idle_work(database, since)
    _list(listed)
    if not listed:
        return print("Nothing is that old.")
    question = f"Delete these {len(listed)} for good, with every student of each room? [y/N] "
    if not yes and not (sys.stdin.isatty() and input(question).strip().lower() in ("y", "yes")):
        return print("Nothing was deleted. Add --yes to delete these without being asked.")
    # Someone may have come back to theirs while the question waited.
    ids = [work.id for work in set(listed) & set(upkeep.idle_work(database, since))]
    sessions = Sessions(database, Blobs(database), Rights(database))
    for first in range(0, len(ids), _DELETED_AT_ONCE):
        sessions.delete(ids[first : first + _DELETED_AT_ONCE])
    return print(f"Deleted {len(ids)}.")
