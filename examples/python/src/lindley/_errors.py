"""What goes wrong, as exceptions and warnings."""

from __future__ import annotations

import inspect
import warnings


class LindleyError(Exception):
    """The program could not be found, or could not finish."""


class BadInputError(LindleyError, ValueError):
    """A formula, a prior, a key or the data are at fault."""


class WriteError(LindleyError, OSError):
    """A file could not be written."""


class LindleyWarning(UserWarning):
    """The result is right, but less precise or less meaningful than it looks."""


class FailedFitWarning(LindleyWarning):
    """A fit failed its checks, so the result may be wrong."""


def warn(sentences: list[str], category: type[LindleyWarning]) -> None:
    """Points at the user's line, since Python shows a warning only once for each place."""
    level, frame = 1, inspect.currentframe()
    while frame is not None and frame.f_globals.get("__package__") == __package__:
        level, frame = level + 1, frame.f_back
    warnings.warn("\n".join(sentences), category, stacklevel=level)
