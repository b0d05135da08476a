"""The search for the best split of each node on each variable."""
