"""What the board, surveys, homework, cards and the API share of a room."""
