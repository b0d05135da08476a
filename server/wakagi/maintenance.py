"""The operator's commands: recover, backup, restore and purge."""

import re
import shutil
import subprocess
import sys
import tempfile
import time
from argparse import ArgumentTypeError
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from sqlalchemy import URL
from sqlalchemy.exc import DatabaseError, OperationalError

from wakagi.messages import printable
from wakagi.settings import ServerSettings
from wakagi.store import maintenance
from wakagi.store.blobs import Blobs
from wakagi.store.database import Database
from wakagi.store.rights import Rights, new_secret
from wakagi.store.sessions import Sessions

_DELETED_AT_ONCE = 200
# Its input ends when the process that started it does, however that happens.
_REMOVE_AFTERWARDS = "import shutil, sys; sys.stdin.read(); shutil.rmtree(sys.argv[1], ignore_errors=True)"


def days(text: str) -> float:
    """The number of days in `90`, `90d`, `12w`, `6m` or `1y`."""
    found = re.fullmatch(r"(\d+(?:\.\d+)?) ?([dwmy]?)", text)
    if not found:
        raise ArgumentTypeError("give an age such as 90d, 12w, 6m or 1y")
    return float(found[1]) * {"w": 7, "m": 30, "y": 365}.get(found[2], 1)


def _open_existing(database: Database) -> None:
    """Opens the database, and refuses to create one, as `--database` may be mistyped."""
    if not database.exists():
        sys.exit(f"wakagi: there is no Wakagi database at {database.name}; check --database")
    database.migrate()


def _list(works: list[maintenance.StoredWork]) -> None:
    for work in works:
        when = time.strftime("%Y-%m-%d %H:%M", time.localtime(work.updated))
        # Users' text must not steer the terminal.
        label = printable(work.name or work.title)
        print(f"{work.id}  {when}  {work.kind:<7}  {label}")


def recover(database: Database, settings: ServerSettings, ids: list[str]) -> None:
    _open_existing(database)
    works = maintenance.all_work(database)
    if not ids:
        _list(works)
        print("For a new private link to any of these, run: wakagi recover ID")
    if unknown := set(ids) - {work.id for work in works}:
        sys.exit(f"wakagi: nothing has the id {', '.join(sorted(unknown))}")
    for work_id in ids:
        print(f"{settings.addresses()[0]}/resume#{Rights(database).give(work_id, new_secret(), is_key=True)}")


@contextmanager
def _scratch_file(parent: Path | None = None) -> Iterator[Path]:
    """A path in a private folder, which is removed afterwards even if this process is killed."""
    with tempfile.TemporaryDirectory(prefix="wakagi-unfinished-", dir=parent) as folder:
        remover = [sys.executable, "-I", "-c", _REMOVE_AFTERWARDS, folder]
        with subprocess.Popen(remover, stdin=subprocess.PIPE, start_new_session=True):
            yield Path(folder, "backup")


def _file_database(path: Path) -> Database:
    # Written into a URL's text, `%20` and `?` would name another file.
    return Database(URL.create("sqlite", database=str(path)))


def _counts(database: Database) -> str:
    """A summary such as `2 trees, 1 room, 30 students`."""
    kinds = Counter(work.kind for work in maintenance.all_work(database))
    return ", ".join(
        f"{kinds[kind]:,} {kind}{'' if kinds[kind] == 1 else 's'}" for kind in ("tree", "room", "student")
    )


def backup(database: Database, file: Path) -> None:
    if file.is_dir():
        sys.exit(f"wakagi: {file} is a folder; name a new file, such as {file / 'wakagi.backup'}")
    if file.exists():
        sys.exit(f"wakagi: {file} exists already")
    if not file.parent.is_dir():
        sys.exit(f"wakagi: there is no folder {file.parent}")
    _open_existing(database)
    if maintenance.is_empty(database):
        sys.exit(f"wakagi: {database.name} holds no work, so nothing was saved; check --database")
    # The file appears only once it is whole.
    with _scratch_file(file.parent) as unfinished:
        with closing(_file_database(unfinished)) as target:
            target.migrate()
            maintenance.copy_everything(database, target)
            counts = _counts(target)
        unfinished.rename(file)
    # Whoever deleted something meanwhile could not erase it, and may have exited since.
    database.erase_traces()
    print(f"Saved {counts} to {file}")


def _is_backup(source: Database) -> bool:
    try:
        return source.exists() and maintenance.is_intact(source)
    except OperationalError:
        raise  # the disk's fault, not the file's
    except DatabaseError:
        return False


def restore(database: Database, file: Path) -> None:
    # An older backup must be migrated, and the backup itself must not change.
    with _scratch_file() as copy, closing(_file_database(copy)) as source:
        shutil.copyfile(file, copy)
        # The database of a server that was killed has its latest work in the log beside it.
        with suppress(FileNotFoundError):
            shutil.copyfile(f"{file}-wal", f"{copy}-wal")
        if not _is_backup(source):
            sys.exit(f"wakagi: {file} is not a Wakagi backup, or is damaged; nothing was restored")
        source.migrate()
        if maintenance.is_empty(source):
            sys.exit(f"wakagi: {file} holds no work; nothing was restored")
        is_new = not database.exists()
        database.migrate()
        if not maintenance.is_empty(database):
            sys.exit(f"wakagi: {database.name} holds work already; restore into an empty database")
        maintenance.copy_everything(source, database)
        print(f"Restored {_counts(source)} to {'a new database at ' if is_new else ''}{database.name}")


def purge(database: Database, older_than: float, *, yes: bool) -> None:
    _open_existing(database)
    since = int(time.time() - older_than * 86400)
    listed = maintenance.idle_work(database, since)
    _list(listed)
    if not listed:
        return print("Nothing is that old.")
    question = f"Delete these {len(listed)} for good, with every student of each room? [y/N] "
    if not yes and not (sys.stdin.isatty() and input(question).strip().lower() in ("y", "yes")):
        return print("Nothing was deleted. Add --yes to delete these without being asked.")
    # Someone may have come back to theirs while the question waited.
    ids = [work.id for work in set(listed) & set(maintenance.idle_work(database, since))]
    sessions = Sessions(database, Blobs(database), Rights(database))
    for first in range(0, len(ids), _DELETED_AT_ONCE):
        sessions.delete(ids[first : first + _DELETED_AT_ONCE])
    return print(f"Deleted {len(ids)}.")
