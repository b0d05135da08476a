"""Bagging, random forests and boosting."""
