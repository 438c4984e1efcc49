"""Tools for one row of a table: a short list of shares that add up to a total.

Rows are plain sequences here, and a cell that has no number yet is `None`.
"""

import math
from collections.abc import Collection, Sequence

from engine.errors import FractileError

SUM_TOLERANCE = 1e-6

Row = tuple[float, ...]
Cells = Sequence[float | None]


def adds_up(values: Sequence[float], total: float = 1.0) -> bool:
    return abs(math.fsum(values) - total) <= SUM_TOLERANCE * total


def normalise(cells: Cells, total: float = 1.0, locked: Collection[int] = ()) -> Row:
    """Scale the cells that are not locked, keeping their proportions, so that the row reaches the total."""
    values = [cell or 0.0 for cell in cells]
    room = _room(values, total, locked)
    free = math.fsum(value for index, value in enumerate(values) if index not in locked)
    if free == 0 and room > SUM_TOLERANCE * total:
        raise FractileError("There is nothing to scale: give a number above zero to an outcome that is not locked.")
    return tuple(value if index in locked or not value else value / free * room for index, value in enumerate(values))


def fill_remainder(cells: Cells, total: float = 1.0) -> Row:
    """Share what is left equally among the empty cells."""
    given = [index for index, cell in enumerate(cells) if cell is not None]
    if len(given) == len(cells):
        raise FractileError("Every outcome has a number. Clear the one that should take the remainder.")
    share = _room([cell or 0.0 for cell in cells], total, given) / (len(cells) - len(given))
    return tuple(share if cell is None else cell for cell in cells)


def slide(cells: Cells, index: int, value: float, total: float = 1.0, locked: Collection[int] = ()) -> Row:
    """Move one cell as near to `value` as the locks allow; the other free cells give way in proportion."""
    values = [cell or 0.0 for cell in cells]
    others = [other for other in range(len(values)) if other != index and other not in locked]
    if index in locked or not others:
        raise FractileError("This outcome cannot move while it, or every other outcome, is locked.")
    values[index] = min(max(value, 0.0), _room(values, total, locked))
    if not any(values[other] for other in others):
        for other in others:
            values[other] = 1.0
    return normalise(values, total, {*locked, index})


def apportion(row: Sequence[float], units: int) -> list[int]:
    """Whole numbers in proportion to the row that add up to exactly `units`, by largest remainder."""
    scale = units / math.fsum(row)
    exact = [value * scale for value in row]
    whole = [math.floor(value) for value in exact]
    by_remainder = sorted(range(len(row)), key=lambda index: round(whole[index] - exact[index], 9))
    for index in by_remainder[: units - sum(whole)]:
        whole[index] += 1
    return whole


def _room(values: Sequence[float], total: float, taken: Collection[int]) -> float:
    used = math.fsum(values[index] for index in taken)
    if used > total * (1 + SUM_TOLERANCE):
        raise FractileError(f"The numbers that stay already add up to {used:g}, which is more than {total:g}.")
    return max(total - used, 0.0)
