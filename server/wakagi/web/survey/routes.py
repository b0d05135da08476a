"""Writing and answering a class survey."""

from fastapi import APIRouter

router = APIRouter()
