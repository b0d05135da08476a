"""Taking the work away."""

from fastapi import APIRouter, Request, Response

from wakagi.web.rendering import fragment, page
from wakagi.web.views.exports import export
from wakagi.web.views.worksheet import worksheet
from wakagi.web.visit import Visit

router = APIRouter()


@router.get("/s/{session_id}/export")
def export_dialog(request: Request, session_id: str) -> Response:
    return fragment(request, "fragments/export.html", visit=Visit.open(request, session_id))


@router.get("/s/{session_id}/export/{format}")
def download_export(request: Request, session_id: str, format: str) -> Response:
    return export(Visit.open(request, session_id), format)


@router.get("/s/{session_id}/worksheet")
def show_worksheet(request: Request, session_id: str) -> Response:
    return page(request, "pages/worksheet.html", **worksheet(Visit.open(request, session_id)))
