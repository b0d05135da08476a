"""The trees, charts, lists and frames that several screens share."""
