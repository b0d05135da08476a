"""Exercises that mark themselves, for homework and for practice."""
