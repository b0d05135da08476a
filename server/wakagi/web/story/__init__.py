"""The story: a first lesson in nine steps, for someone who has never seen a decision tree."""
