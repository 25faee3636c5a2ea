"""From two cases' features to a score and its explanation."""
