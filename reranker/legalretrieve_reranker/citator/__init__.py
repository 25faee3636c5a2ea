"""How judgments cite and treat each other. Nothing here imports torch."""
