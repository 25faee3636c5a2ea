"""Explainable search for similar legal cases, in Chinese and English.

The names are listed in `__init__.pyi`. Each loads on first use, because torch takes over a second to import.
"""

import ast
from importlib import import_module
from pathlib import Path

# lazy-loader reads such a list too, but only of a package's own modules.
_HOMES = {
    alias.name: statement.module
    for statement in ast.parse(Path(__file__).with_suffix(".pyi").read_bytes()).body
    for alias in statement.names
}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return __all__
