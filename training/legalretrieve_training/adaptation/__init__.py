"""Fit an index's model to the collection that it holds."""
