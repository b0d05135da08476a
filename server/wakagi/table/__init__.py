"""Tables: bytes to a grid of text, the grid to typed columns, and edits to those."""
