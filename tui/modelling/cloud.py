"""Clouds of points, drawn with braille dots."""

import math
from collections.abc import Iterable
from functools import cache
from statistics import NormalDist

from rich.text import Text

from tui.kit.look import ACCENT, MUTED

_DOTS = ((0x01, 0x08), (0x02, 0x10), (0x04, 0x20), (0x40, 0x80))
_POINTS = 260
_REACH = 2.5


def dots(points: Iterable[tuple[float, float]], width: int, height: int) -> list[str]:
    """Lines of text, top first. Coordinates run from 0 to 1; other points are left out."""
    cells = [[0] * width for _ in range(height)]
    for x, y in points:
        if 0 <= x < 1 and 0 < y <= 1:
            across, down = int(x * width * 2), int((1 - y) * height * 4)
            cells[down // 4][across // 2] |= _DOTS[down % 4][across % 2]
    return ["".join(chr(0x2800 + cell) if cell else " " for cell in row) for row in cells]


@cache
def _normals() -> list[tuple[float, float]]:
    """Evenly spread and not random, so that the picture shows the dependence and no accident."""
    score, golden = NormalDist().inv_cdf, (math.sqrt(5) - 1) / 2
    return [(score((n + 0.5) / _POINTS), score((n * golden + 0.31) % 1)) for n in range(_POINTS)]


def chance_picture(chance: float, width: int, height: int, x: str, y: str) -> Text:
    """Possible outcomes around the two medians, `x` and `y`, with those in which X is high picked out and counted."""
    half_width, half_height = max(min(width // 5, height * 2), 4), max((height - 2) // 2, 1)
    angle = math.pi * (chance - 0.5)
    points = [
        (0.5 + a / _REACH / 2, 0.5 + (math.sin(angle) * a + math.cos(angle) * b) / _REACH / 2) for a, b in _normals()
    ]
    rows = dots(points, half_width * 2, half_height * 2)
    above = round(chance * 100, 4)
    beside = {
        (half_height - 1) // 2: (f"{above:g} in 100", " have Y above it"),
        half_height + half_height // 2: (f"{100 - above:.6g} in 100", " have Y below it"),
    }
    lines = [
        Text.assemble((row[:half_width], MUTED), ("│", MUTED), (row[half_width:], ACCENT), "  ")
        .append(beside.get(at, ("", ""))[0], "bold")
        .append(beside.get(at, ("", ""))[1])
        for at, row in enumerate(rows)
    ]
    lines.insert(half_height, Text.assemble((f"{'─' * half_width}┼{'─' * half_width}  ", MUTED), f"Y = {y}"))
    lines.append(Text.assemble(" " * half_width, ("└▸ ", ACCENT), f"of the outcomes with X above {x}"))
    for line in lines:
        line.truncate(width, overflow="ellipsis")
    return Text("\n").join(lines)
