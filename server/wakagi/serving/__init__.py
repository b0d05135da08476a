"""Sockets, event loops and uvicorn: what runs the application on a computer."""
