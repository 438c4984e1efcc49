"""A horizontal axis: where values lie, and ticks whose labels do not touch."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from itertools import pairwise

from matplotlib.ticker import MaxNLocator

from protocols.documents.figures.drawing import GRID, MUTED, RULE, Drawing, Label, Shape, wrapped
from protocols.documents.fonts import text_width

TICK_SIZE = 7.0
_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def tick_label(value: float) -> str:
    number = Decimal(f"{value + 0.0:.13g}").normalize()
    power = number.adjusted()
    if -4 <= power < 6 or (0 < power < 12 and len(number.as_tuple().digits) > 4):
        return f"{number:{',' if power > 3 else ''}f}".replace(",", "\u202f").replace("-", "−")
    factor = f"{number.scaleb(-power):f}×".replace("-", "−")
    return f"{'' if factor == '1×' else factor}10{str(power).translate(_RAISED)}"


def round_values(low: float, high: float, most: int, whole: bool = False) -> list[float]:
    """Evenly spaced round values that cover the range."""
    values = MaxNLocator(most, steps=[1, 2, 2.5, 5, 10], integer=whole).tick_values(low, high)
    step = values[1] - values[0]
    return [0.0 if abs(value) < step * 1e-9 else float(value) for value in values]


@dataclass(frozen=True)
class Axis:
    low: float
    high: float
    """On the scale of the axis: powers of ten where it is logarithmic."""
    log: bool
    left: float
    right: float
    whole: bool = False
    """Whether only whole numbers make sense."""

    @classmethod
    def covering(cls, values: Iterable[float], log: bool, left: float, right: float, margin: float = 0.04) -> "Axis":
        scaled = [math.log10(value) if log else value for value in values] or [0.0]
        low, high = min(scaled), max(scaled)
        room = (high - low) * margin if high > low else abs(low) * 0.1 or 1
        return cls(low - room, high + room, log, left, right, not log and all(each % 1 == 0 for each in scaled))

    def at(self, value: float) -> float:
        scaled = math.log10(value) if self.log else value
        return self.left + (scaled - self.low) / (self.high - self.low) * (self.right - self.left)

    def ticks(self) -> list[float]:
        """The finest round values whose labels stay apart."""
        ticks: list[float] = []
        for values in self._candidates():
            ticks = [value for value in values if self._holds(value)]
            labels = [self._label(tick, 0) for tick in ticks]
            if all(first.left + first.width + 8 < second.left for first, second in pairwise(labels)):
                return ticks
        return ticks[:1]

    def draw(self, drawing: Drawing, top: float, bottom: float, title: str) -> float:
        """Draws the grid, the labels and the title, and returns the height that is then in use."""
        for tick in self.ticks():
            x = self.at(tick)
            drawing.shapes += Shape([(x, top), (x, bottom)], GRID, 0.5), Shape([(x, bottom), (x, bottom + 2.5)], RULE)
            drawing.labels.append(self._label(tick, bottom + 9))
        drawing.shapes.append(Shape([(self.left, bottom), (self.right, bottom)], RULE))
        if self.log:
            title = f"{title} (log scale)" if title else "Log scale"
        y = bottom + 11
        for line in wrapped(title, self.right - self.left, most=3):
            y += 9.5
            drawing.labels.append(Label((self.left + self.right) / 2, y, line, "middle", MUTED))
        return y + 7

    def _label(self, tick: float, y: float) -> Label:
        """Under its tick, or moved in from the end of the axis so as to stay in the picture."""
        text = tick_label(tick)
        half = text_width(text, TICK_SIZE) / 2
        x = min(max(self.at(tick), self.left - 10 + half), self.right + 2 - half)
        return Label(x, y, text, "middle", MUTED, size=TICK_SIZE)

    def _holds(self, value: float) -> bool:
        return (value > 0 or not self.log) and self.left - 0.01 <= self.at(value) <= self.right + 0.01

    def _candidates(self) -> Iterable[list[float]]:
        if self.log and self.high - self.low > 0.65:
            powers = range(math.floor(self.low), min(math.ceil(self.high), 307) + 1)
            if self.high - self.low < 1.5:
                yield [factor * 10.0**power for power in powers for factor in (1, 1.5, 2, 3, 5, 7)]
            if len(powers) <= 5:
                yield [factor * 10.0**power for power in powers for factor in (1, 2, 5)]
                yield [factor * 10.0**power for power in powers for factor in (1, 3)]
            for stride in range(1, len(powers) + 1):
                yield [10.0**power for power in powers if power % stride == 0]
        else:
            low, high = (10**self.low, 10**self.high) if self.log else (self.low, self.high)
            for most in 8, 6, 5, 4, 3, 2, 1:
                yield round_values(low, high, most, self.whole)
