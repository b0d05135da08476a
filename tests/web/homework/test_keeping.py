"""Homework under the operator's commands."""

import time
from contextlib import closing
from unittest import mock

from sqlalchemy import func, select

from tests.api import Room
from tests.homework import answer
from tests.server import serving
from wakagi import maintenance
from wakagi.store.database import Database
from wakagi.store.schema import metadata


def test_homework_is_restored_whole_kept_while_in_use_and_then_purged(database, new_database, tmp_path):
    first, long_ago = new_database("sqlite"), time.time() - 100 * 24 * 3600
    with serving(first) as api:
        with mock.patch("time.time", return_value=long_ago):
            room = Room(api.open(sample="iris"), homework={"due": "2999-01-04T17:00:00+09:00"})
            student = room.join("Ann")
        answer(student, "gain", "-1/2")
        before = student.get("/homework")
    with closing(Database(first)) as source, closing(Database(database)) as target:
        maintenance.backup(source, tmp_path / "backup")
        maintenance.restore(target, tmp_path / "backup")
        maintenance.purge(target, 50, yes=True)
        with serving(database) as api:
            student.client = api.client
            assert student.get("/homework") == before
        maintenance.purge(target, -1, yes=True)
        with target.read() as connection:
            counts = {
                name: connection.scalar(select(func.count()).select_from(table))
                for name, table in metadata.tables.items()
            }
    assert {name for name, count in counts.items() if count} <= {"rates"}
