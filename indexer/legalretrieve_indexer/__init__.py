"""Readers, precomputation and the search backends."""
