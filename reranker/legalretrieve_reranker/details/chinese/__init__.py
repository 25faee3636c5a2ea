"""Details of judgments in Chinese."""
