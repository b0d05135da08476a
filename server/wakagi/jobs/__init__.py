"""Long work, done away from the server's own threads. Nothing here knows of HTTP."""
