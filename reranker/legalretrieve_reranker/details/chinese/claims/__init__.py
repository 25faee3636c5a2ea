"""Readers of how a civil claim stands, and of the sum awarded."""
