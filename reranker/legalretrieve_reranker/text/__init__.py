"""Sections, sentences, words and legal basis of a judgment. Nothing here imports torch."""
