"""Scores, cross-validation and pruning."""
