"""Train and evaluate IACN."""
