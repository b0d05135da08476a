"""Edits to a table, which can be stored and replayed."""
