"""Cases into an index, and out again."""
