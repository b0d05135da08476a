"""Errors that are explained to the user. The web layer gives each its HTTP status."""

from wakagi.messages import Message


class UserError(Exception):
    """The request is understood and cannot be done."""

    def __init__(self, message: Message) -> None:
        super().__init__(message)
        self.message = message


class Forbidden(UserError):
    """The caller lacks the right."""


class NotFound(UserError):
    """The thing asked for does not exist."""


class Conflict(UserError):
    """The request was made on an older revision."""


class TooLarge(UserError):
    """The request is past a stated limit."""


class Busy(UserError):
    """Too much is being asked at once; the same request may succeed later."""
