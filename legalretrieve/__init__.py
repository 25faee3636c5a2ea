"""Explainable search for similar legal cases, in Chinese and English."""
