"""Checks that turn a request away: by its origin, its socket, its place in a room, or a quota."""
