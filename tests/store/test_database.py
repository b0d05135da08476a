from contextlib import closing

import pytest
from sqlalchemy.exc import IntegrityError

from wakagi.store.database import Database


@pytest.mark.parametrize("at_once", [False, True])
def test_a_failed_commit_stores_nothing_and_frees_the_lock(new_database, at_once):
    with closing(Database(new_database("sqlite"))) as database:

        def write(sql):
            if at_once:
                return database.write_at_once(lambda connection: connection.exec_driver_sql(sql)).result()
            with database.write() as connection:
                return connection.exec_driver_sql(sql)

        write("CREATE TABLE t (id INTEGER PRIMARY KEY, parent REFERENCES t DEFERRABLE INITIALLY DEFERRED)")
        with pytest.raises(IntegrityError):
            write("INSERT INTO t VALUES (1, 99)")
        write("INSERT INTO t VALUES (2, 2)")
        with database.read() as connection:
            assert connection.exec_driver_sql("SELECT id FROM t").scalars().all() == [2]
