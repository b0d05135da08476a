"""What is worked out from a session's tree: scores, predictions and forests."""
