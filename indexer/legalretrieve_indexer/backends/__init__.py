"""The storage engines, and what they have in common."""
