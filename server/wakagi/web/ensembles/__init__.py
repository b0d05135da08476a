"""The Forest screen."""
