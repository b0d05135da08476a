"""Turns a session into what its templates draw."""
