"""What is computed once for each text, and stored in an index."""
