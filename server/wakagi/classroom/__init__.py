"""The rules of rooms, hidden test sets and marking, with no SQL and no HTTP."""
