"""Errors that a user can cause. Messages are one line, name the cause and never quote case text."""

from importlib.util import find_spec

from legalretrieve_reranker.notices import Notice


class Error(Exception):
    """Base of every error that a user can cause."""

    @property
    def message(self) -> str:
        """The message as it was raised. Unlike `str(error)`, a `Notice` stays a `Notice`."""
        return self.args[0] if self.args and isinstance(self.args[0], Notice) else str(self)


class MissingWeightsError(Error):
    """The model is sound, but has no weights for what was asked of it."""


class TextError(Error):
    """A text that cannot be analysed: blank, too long, or in an unsupported language."""


class TooLongError(TextError):
    """A text past a stated limit. Unlike other unusable documents, it is never silently scored 0."""


def require_extra(extra: str, needed_by: str, *modules: str) -> None:
    """Raise an `Error` that names the extra of this package to install, unless all `modules` are there."""
    for module in modules:
        if find_spec(module) is None:
            raise Error(f"{needed_by} needs {module}: run pip install 'legalretrieve[{extra}]'")
