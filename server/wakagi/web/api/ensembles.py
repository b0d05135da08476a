"""The JSON calls that grow many trees."""

from fastapi import APIRouter

router = APIRouter()
