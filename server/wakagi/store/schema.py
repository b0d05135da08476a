"""The tables as the newest migration leaves them."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    ForeignKey,
    Integer,
    LargeBinary,
    MetaData,
    String,
    Table,
    Text,
)

metadata = MetaData()

blobs = Table(
    "blobs",
    metadata,
    Column("id", String(64), primary_key=True),
    Column("parent", String(64)),
    Column("size", BigInteger, nullable=False),
    Column("data", LargeBinary, nullable=False),
)

sessions = Table(
    "sessions",
    metadata,
    Column("id", String(32), primary_key=True),
    Column("title", Text, nullable=False),
    Column("revision", Integer, nullable=False),
    Column("undo", Integer),
    Column("redo", Integer),
    Column("shared", Boolean, nullable=False),
    # Goes up whenever someone may have lost a right, so that open pages check theirs.
    Column("epoch", Integer, nullable=False),
    Column("created", BigInteger, nullable=False),
    Column("updated", BigInteger, nullable=False),
    # Last, so that reading the others never has to page through it.
    Column("state", Text, nullable=False),
)

steps = Table(
    "steps",
    metadata,
    Column("session", ForeignKey("sessions.id", ondelete="CASCADE"), primary_key=True),
    Column("revision", Integer, primary_key=True),
    Column("command", String(32), nullable=False),
    Column("undo_before", Integer),
    Column("redo_before", Integer),
    Column("at", BigInteger, nullable=False),
    Column("patch", Text, nullable=False),
)

# Every blob that a session's state or history needs.
holdings = Table(
    "holdings",
    metadata,
    Column("session", ForeignKey("sessions.id", ondelete="CASCADE"), primary_key=True),
    Column("blob", ForeignKey("blobs.id"), primary_key=True, index=True),
)

# The hash of a browser's cookie, or of a key, and the session that it may change.
rights = Table(
    "rights",
    metadata,
    Column("secret", String(64), primary_key=True),
    Column("session", ForeignKey("sessions.id", ondelete="CASCADE"), primary_key=True, index=True),
    Column("is_key", Boolean, nullable=False),
)
