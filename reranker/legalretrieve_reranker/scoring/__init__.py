"""From two profiles to a score and its explanation."""
