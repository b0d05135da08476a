"""A student's work: its state, the commands that change it, and what follows from it."""
