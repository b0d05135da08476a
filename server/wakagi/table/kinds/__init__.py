"""From the texts of a column to its kind and its values."""
