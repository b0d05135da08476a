"""Finds the table in a grid by marking each line as title, names, data or notes."""
