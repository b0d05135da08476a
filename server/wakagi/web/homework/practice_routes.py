"""Practice: the questions of homework, with no room."""

from fastapi import APIRouter

router = APIRouter()
