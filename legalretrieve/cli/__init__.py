"""The `legalretrieve` command."""

from legalretrieve.cli.group import main

__all__ = ["main"]
