"""What a ranked node's parameters may be. This module imports no NumPy, so that records can use it."""

import math
from collections.abc import Sequence
from typing import Literal

from engine.errors import FractileError

Function = Literal["wmean", "wmin", "wmax", "mixminmax"]
FUNCTIONS: tuple[Function, ...] = ("wmean", "mixminmax", "wmin", "wmax")
"""Simplest first: where several fit equally well, the earlier is proposed."""

DEFAULT_SAMPLE_SIZE = 5
MAX_SAMPLE_SIZE = 30
MAX_WEIGHT = 1e9
MAX_VARIANCE = 1e9


def check_parameters(
    function: str, weights: Sequence[float], variance: float, sample_size: int, parent_count: int
) -> None:
    if function not in FUNCTIONS:
        raise FractileError(f"There is no function “{function}”. Use wmean, wmin, wmax or mixminmax.")
    if parent_count == 0:
        raise FractileError("A ranked table needs at least one parent.")
    if function == "mixminmax" and len(weights) != 2:
        raise FractileError("MIXMINMAX takes two weights: one for the lowest parent and one for the highest.")
    if function != "mixminmax" and len(weights) != parent_count:
        raise FractileError(f"{function.upper()} takes one weight for each parent: {parent_count}, not {len(weights)}.")
    if not all(math.isfinite(weight) and 0 <= weight <= MAX_WEIGHT for weight in weights):
        raise FractileError(f"Each weight must be a number from 0 to {MAX_WEIGHT:,.0f}.")
    if function in ("wmin", "wmax") and min(weights) == 0:
        raise FractileError(f"Each weight of {function.upper()} must be above 0. A weight of 1 is neutral.")
    if max(weights) == 0:
        raise FractileError("At least one weight must be above 0.")
    if not 0 < variance <= MAX_VARIANCE:
        raise FractileError(f"The variance must be above 0 and at most {MAX_VARIANCE:,.0f}. 0.01 is usual.")
    if not 1 <= sample_size <= MAX_SAMPLE_SIZE:
        raise FractileError(f"The sample size must be a whole number from 1 to {MAX_SAMPLE_SIZE}.")
