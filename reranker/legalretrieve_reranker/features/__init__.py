"""The features of a text, which are computed once and stored in an index."""
