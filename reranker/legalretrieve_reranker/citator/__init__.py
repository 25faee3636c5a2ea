"""The citations between judgments, and their treatment. Nothing here imports torch."""
