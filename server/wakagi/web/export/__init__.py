"""Downloads and the worksheet."""
