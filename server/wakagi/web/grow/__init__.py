"""The Grow screen."""
