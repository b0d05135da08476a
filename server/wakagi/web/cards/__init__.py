"""Cards and worksheets."""
