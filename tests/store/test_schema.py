from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from wakagi.store.database import Database
from wakagi.store.schema import metadata


def test_the_migrations_build_the_declared_schema(database):
    database = Database(database.replace("wakagi.sqlite", "new/folder/wakagi.sqlite"))
    database.migrate()
    database.migrate()
    with database.read() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []
    database.close()
