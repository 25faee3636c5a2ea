"""A learned tagger of who speaks in each sentence of an English judgment."""
