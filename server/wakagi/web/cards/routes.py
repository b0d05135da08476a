"""Cards and worksheets to print."""

from fastapi import APIRouter

router = APIRouter()
