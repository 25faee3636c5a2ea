"""Scoring of a query against its candidates, and the explanation of each score."""
