"""The mathematics of trees: pure functions on numpy arrays."""
