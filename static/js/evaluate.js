// Evaluate.
