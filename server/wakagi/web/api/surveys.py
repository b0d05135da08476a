"""The JSON calls of a class survey."""

from fastapi import APIRouter

router = APIRouter()
