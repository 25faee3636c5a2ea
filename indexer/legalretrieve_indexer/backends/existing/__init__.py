"""Candidates from a cluster index that someone else built."""
