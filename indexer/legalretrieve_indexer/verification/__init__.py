"""Checks of what someone says about a stored case: its citation, and its words."""
