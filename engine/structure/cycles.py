"""Finding and breaking cycles, without ever listing them all."""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator

Arc = tuple[str, str]
"""A cause and its effect."""


def giving_way(ranked: Iterable[Arc]) -> list[Arc]:
    """The arcs to leave out so that no cycle remains, given all of them with the best supported first.

    An arc gives way only if it would close a cycle of better supported arcs that stay, so none could be put back.
    """
    numbers: dict[str, int] = {}
    # Bit sets: what each variable reaches, and is reached from, by the arcs kept so far. Both include the variable.
    below: list[int] = []
    above: list[int] = []
    left_out = []
    for arc in ranked:
        for variable in arc:
            if variable not in numbers:
                below.append(1 << len(numbers))
                above.append(1 << len(numbers))
                numbers[variable] = len(numbers)
        cause, effect = numbers[arc[0]], numbers[arc[1]]
        if below[effect] >> cause & 1:
            left_out.append(arc)
            continue
        sources, sinks = above[cause] & ~above[effect], below[effect] & ~below[cause]
        for source in _members(sources):
            below[source] |= sinks
        for sink in _members(sinks):
            above[sink] |= sources
    return left_out


def cycle_through(arc: Arc, others: Iterable[Arc]) -> list[Arc]:
    """The shortest cycle that `arc` makes with the others, starting with `arc`; empty if it makes none."""
    effects = defaultdict(list)
    for cause, effect in others:
        effects[cause].append(effect)
    goal, start = arc
    reached_from = {start: start}
    waiting = deque([start])
    while waiting and goal not in reached_from:
        variable = waiting.popleft()
        for effect in effects[variable]:
            if effect not in reached_from:
                reached_from[effect] = variable
                waiting.append(effect)
    if goal not in reached_from:
        return []
    way_back = []
    while goal != start:
        way_back.append((reached_from[goal], goal))
        goal = reached_from[goal]
    return [arc, *reversed(way_back)]


def a_cycle(arcs: list[Arc]) -> list[Arc]:
    """One cycle among the arcs; empty if there is none."""
    closing = giving_way(arcs)
    return cycle_through(closing[0], arcs) if closing else []


def _members(bits: int) -> Iterator[int]:
    while bits:
        lowest = bits & -bits
        yield lowest.bit_length() - 1
        bits ^= lowest
