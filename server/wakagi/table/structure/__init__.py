"""Where the table lies in a grid: its header, its rows and its footer."""
