"""Details of judgments in English."""
