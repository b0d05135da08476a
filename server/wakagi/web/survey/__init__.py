"""The class survey."""
