"""The shape of a row over ordered outcomes."""

from collections import Counter
from collections.abc import Iterable, Sequence
from enum import StrEnum
from itertools import groupby, pairwise

RUN_LENGTH = 3
_LEVEL = 1e-9


class Shape(StrEnum):
    RISING = "rising"
    FALLING = "falling"
    PEAKED = "peaked"
    VALLEY = "valley"
    FLAT = "flat"
    UNEVEN = "uneven"


_BY_SLOPES: dict[tuple[bool, ...], Shape] = {
    (): Shape.FLAT,
    (True,): Shape.RISING,
    (False,): Shape.FALLING,
    (True, False): Shape.PEAKED,
    (False, True): Shape.VALLEY,
}


def shape_of(row: Sequence[float]) -> Shape:
    climbs = (after > before for before, after in pairwise(row) if abs(after - before) > _LEVEL)
    return _BY_SLOPES.get(tuple(climb for climb, _ in groupby(climbs)), Shape.UNEVEN)


def broken_run(earlier: Sequence[Sequence[float]], row: Sequence[float]) -> Shape | None:
    """The shape that the last three of the earlier rows share, if this row departs from it."""
    shapes = {shape_of(before) for before in earlier[-RUN_LENGTH:]}
    if len(earlier) < RUN_LENGTH or len(shapes) > 1 or shape_of(row) in shapes:
        return None
    return shapes.pop()


def usual_shape(rows: Iterable[Sequence[float]]) -> Shape | None:
    """The shape used more often than any other, if there is one."""
    ranking = Counter(map(shape_of, rows)).most_common(2)
    if not ranking or (len(ranking) == 2 and ranking[0][1] == ranking[1][1]):
        return None
    return ranking[0][0]
