"""The JSON calls of homework."""

from fastapi import APIRouter

router = APIRouter()
