"""Homework and practice."""
