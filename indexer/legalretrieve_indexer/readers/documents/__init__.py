"""Readers of plain text and markup, one case a file."""
