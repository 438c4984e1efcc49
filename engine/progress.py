"""How long work reports, and how it is stopped."""

from collections.abc import Callable

Progress = Callable[[float, float], None]
"""Called with the work done and the total. It raises `Cancelled` to stop the work."""


class Cancelled(Exception):
    """The user stopped the work."""


def unwatched(done: float, total: float) -> None:
    """The progress callback for work that nobody watches."""


def share_of(progress: Progress, start: float, end: float, whole: float) -> Progress:
    """The progress of one stage, which runs from `start` to `end` of the whole."""
    return lambda done, total: progress(start + (end - start) * done / (total or 1), whole)
