"""The stages of the default recipe."""
