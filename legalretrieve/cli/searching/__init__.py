"""The commands that search, compare and report."""
