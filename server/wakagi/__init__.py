"""Wakagi: grow a decision tree one split at a time."""
