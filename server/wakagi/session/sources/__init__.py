"""What a session can start from: a sample, an upload or a saved file."""
