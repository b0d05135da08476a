"""Present: the tree or one chart, large enough for a projector."""
