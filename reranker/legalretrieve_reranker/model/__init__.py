"""A model folder, and the parameters that are loaded from it."""
