"""The tables as the newest migration leaves them."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Double,
    ForeignKey,
    Integer,
    LargeBinary,
    MetaData,
    String,
    Table,
    Text,
    UniqueConstraint,
    false,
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
    Column("epoch", Integer, key="access_revision", nullable=False),
    Column("created", BigInteger, nullable=False),
    Column("updated", BigInteger, nullable=False),
    # Goes up when its pages should change although its state has not.
    Column("nudge", Integer, key="metadata_revision", nullable=False, server_default="0"),
    Column("lesson", String(64)),
    Column("lesson_step", Integer, nullable=False, server_default="0"),
    Column("lesson_phase", Integer, nullable=False, server_default="0"),
    # A room's students, and its starting point, which has the room's id and no name.
    Column("room", String(32)),
    Column("name", Text),
    Column("name_key", Text),
    Column("seat", Integer),  # in order of joining
    Column("reason", Text, nullable=False, server_default=""),
    Column("sealed_score", Double),
    Column("handed_in", Text),  # a state
    Column("scored", Text),  # the state that the sealed set froze
    Column("answered", Boolean, nullable=False, server_default=false()),  # the room's survey
    Column("lesson_record", Text, nullable=False, server_default=""),
    # Homework: the digest of a student's rows, which no classmate may be dealt, and their sheet.
    Column("rows_digest", String(64)),
    Column("sheet", Text),
    # Last, so that reading the others never has to page through it.
    Column("state", Text, nullable=False),
    UniqueConstraint("room", "name_key", name="one_name_each"),
)

# The teacher's right is a right to the session that has the room's id.
rooms = Table(
    "rooms",
    metadata,
    Column("id", ForeignKey("sessions.id", ondelete="CASCADE"), primary_key=True),
    Column("code", String(6), nullable=False, unique=True),
    Column("code_expires", BigInteger, nullable=False),
    Column("revision", Integer, nullable=False),
    Column("joined", Integer, nullable=False),  # how many ever have
    Column("state", Text, nullable=False),
)

# All of a survey's answers are one value, as rows of their own would be stored in order of arrival.
survey_answers = Table(
    "survey_answers",
    metadata,
    Column("room", ForeignKey("rooms.id", ondelete="CASCADE"), primary_key=True),
    Column("answers", Text, nullable=False),
)

rates = Table(
    "rates",
    metadata,
    Column("bucket", String(64), primary_key=True),
    Column("minute", BigInteger, primary_key=True, index=True),
    Column("count", BigInteger, nullable=False),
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
