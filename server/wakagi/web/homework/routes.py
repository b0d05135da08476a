"""Setting, answering and marking homework."""

from fastapi import APIRouter

router = APIRouter()
