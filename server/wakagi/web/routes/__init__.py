"""The routes, one module for each screen or part of the API."""
