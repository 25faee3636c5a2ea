"""Training data: where it lies, and the forms in which the stages read it."""
