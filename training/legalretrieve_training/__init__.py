"""Data sets, trainers and evaluation."""
