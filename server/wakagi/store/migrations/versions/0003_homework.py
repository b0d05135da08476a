"""Students' homework, and their record of a lesson."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("sessions", sa.Column("lesson_record", sa.Text(), server_default="", nullable=False))
    op.add_column("sessions", sa.Column("rows_digest", sa.String(length=64), nullable=True))
    op.add_column("sessions", sa.Column("sheet", sa.Text(), nullable=True))
