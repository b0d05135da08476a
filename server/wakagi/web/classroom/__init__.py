"""Rooms: joining one, and the teacher's board."""
