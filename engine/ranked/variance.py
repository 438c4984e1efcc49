"""The variance that an answer about the spread implies."""

import math
from collections.abc import Callable

import scipy  # which loads `optimize`, a slow import, only when it is first used

NARROWEST = 1e-5
WIDEST = 1.0
"""At this variance the child is all but uniform."""


def variance_for(implied: Callable[[float], float], answer: float) -> float | None:
    """The variance at which `implied` gives the answer, or None if the answer is beyond `reach(implied)`."""
    low, high = reach(implied)
    if not low <= answer <= high:
        return None
    return math.exp(
        scipy.optimize.brentq(lambda log: implied(math.exp(log)) - answer, math.log(NARROWEST), math.log(WIDEST))
    )


def reach(implied: Callable[[float], float]) -> tuple[float, float]:
    ends = implied(math.exp(math.log(NARROWEST))), implied(WIDEST)
    return min(ends), max(ends)
