"""The limits on creating trees and rooms. They never block work on those that exist."""

from collections.abc import Sequence

from starlette.requests import Request

from wakagi.errors import Busy, TooLarge
from wakagi.messages import Message
from wakagi.session.apply import Blob
from wakagi.web.core.identity import client_address
from wakagi.web.core.services import services_of


def count_creation(request: Request) -> None:
    """Counts one new tree or room against the caller's address."""
    if request.scope.get("counted"):
        return
    request.scope["counted"] = True
    services, bucket = services_of(request), f"creations from {client_address(request)}"
    limit = services.settings.creations_per_minute
    if services.rates.reached({bucket: limit}):
        raise Busy(
            Message("The limit is %(limit)s new trees a minute from one network. Wait a little.", limit=limit)
        )
    services.rates.add({bucket: 1})


def admit(request: Request, blobs: Sequence[Blob]) -> None:
    count_creation(request)
    services = services_of(request)
    if services.blobs.would_pass(blobs, services.settings.max_storage_mb << 20):
        raise TooLarge(
            Message(
                "A new table would exceed the storage limit of %(limit)s MB. Some old trees must be "
                "deleted first.",
                limit=services.settings.max_storage_mb,
            )
        )
