"""Counts by the minute, in the database so that every worker shares them."""

import time

from sqlalchemy import delete, select

from wakagi.store.database import Database
from wakagi.store.rights import hashed
from wakagi.store.schema import rates


class Rates:
    def __init__(self, database: Database) -> None:
        self.database = database
        insert = database.insert(rates)
        self._add = insert.on_conflict_do_update(
            index_elements=["bucket", "minute"], set_={"count": rates.c.count + insert.excluded["count"]}
        )

    def reached(self, limits: dict[str, int]) -> bool:
        """Whether any of these buckets is at its limit for this minute."""
        most = {hashed(bucket): limit for bucket, limit in limits.items()}
        query = select(rates.c.bucket, rates.c.count).where(
            rates.c.bucket.in_(most), rates.c.minute == _minute()
        )
        with self.database.read() as connection:
            return any(count >= most[bucket] for bucket, count in connection.execute(query))

    def add(self, amounts: dict[str, int]) -> None:
        minute = _minute()
        rows = [
            {"bucket": hashed(bucket), "minute": minute, "count": count}
            for bucket, count in sorted(amounts.items())
        ]
        with self.database.write() as connection:
            connection.execute(self._add, rows)
            connection.execute(delete(rates).where(rates.c.minute < minute - 1))


def _minute() -> int:
    return int(time.time()) // 60
