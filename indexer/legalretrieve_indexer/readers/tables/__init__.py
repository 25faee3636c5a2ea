"""Readers of files that hold a case in each row."""
