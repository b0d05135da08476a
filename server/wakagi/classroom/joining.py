"""The code and the name with which a student joins a room."""

import secrets
import unicodedata

from wakagi.errors import UserError
from wakagi.messages import Message, one_line

# No two of these look alike.
CODE_LETTERS = "2346789ACDEFHJKMNPQRTWXY"
CODE_SECONDS = 7 * 24 * 3600
# Homework stays open, so its code lasts for a school year.
HOMEWORK_CODE_SECONDS = 366 * 24 * 3600
LONGEST_NAME = 30
MOST_STUDENTS = 2000


def new_code() -> str:
    return "".join(secrets.choice(CODE_LETTERS) for _ in range(6))


def tidy_code(typed: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", typed[:40]))).upper()


def tidy_name(typed: str) -> tuple[str, str]:
    """The name as shown, and the form in which two names count as the same: seat 03 is seat 3."""
    name = one_line(unicodedata.normalize("NFKC", typed[:1000]))
    if not 0 < len(name) <= LONGEST_NAME:
        raise UserError(
            Message("Type a seat number or a nickname, of at most %(limit)s characters.", limit=LONGEST_NAME)
        )
    return name, str(int(name)) if name.isdecimal() else name.casefold()
