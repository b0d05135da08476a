"""The class page, which only the laptop itself can open."""

from typing import Annotated

from fastapi import APIRouter, Depends, Form, Request, Response

from wakagi.errors import Forbidden
from wakagi.messages import Message
from wakagi.networks import networks
from wakagi.session.state import digest_of
from wakagi.web.components.links import public_link
from wakagi.web.core import urls
from wakagi.web.core.access.door import Door, own_door
from wakagi.web.core.identity import public_base, redirect, wants_fragments
from wakagi.web.core.rendering import fragment, markup, page
from wakagi.web.core.routing import JobRoute

router = APIRouter(route_class=JobRoute)


def _door() -> Door:
    if door := own_door.get():
        return door
    raise Forbidden(Message("This page opens only on the teacher's own computer."))


OwnDoor = Annotated[Door, Depends(_door)]


@router.get("/class")
def class_page(request: Request, door: OwnDoor, seen: str = "") -> Response:
    link = public_link(public_base(request) + urls.to("/j")) if door.base else None
    found, devices = networks(), len(door.devices)
    version = digest_of(repr((door.address, door.port, found, devices)).encode())
    if wants_fragments(request) and seen == version:
        return Response(status_code=204)
    stage = markup(
        "laptop/class.html", chosen=door.address, link=link, networks=found, devices=devices, version=version
    )
    if wants_fragments(request):
        return fragment("core/stage.html", stage=stage)
    return page(request, "laptop/page.html", stage=stage)


@router.post("/class")
async def open_door(request: Request, door: OwnDoor, address: Annotated[str, Form()]) -> Response:
    await door.open(address)
    return redirect(request, urls.to("/class"))


@router.post("/class/end")
async def close_door(request: Request, door: OwnDoor) -> Response:
    await door.close()
    return redirect(request, urls.to("/class"))
