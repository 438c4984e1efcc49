"""The few shapes that every figure is made of. Lengths are in points, from the top left corner.

Laying charts out as shapes, and not on Matplotlib's axes, is many times faster and never reads `$` as mathematics.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from html import escape
from typing import Literal, NamedTuple

from protocols.documents.fonts import SANS, drawable, further_fonts, text_width

INK = "#1f2933"
MUTED = "#5f6b7a"
RULE = "#9aa5b1"
GRID = "#e4e7eb"
TINT = "#eef3f9"
BLUE = "#17508c"
TEXT_SIZE = 7.5
PAGE_WIDTH = 453.0
PAGE_HEIGHT = 620.0
"""The room for a figure on an A4 page, above its caption."""

Point = tuple[float, float]
Anchor = Literal["start", "middle", "end"]


class Shape(NamedTuple):
    """A line through the points; closed when it is filled."""

    points: Sequence[Point]
    stroke: str | None = None
    width: float = 0.6
    dashes: tuple[float, ...] = ()
    fill: str | None = None


class Label(NamedTuple):
    x: float
    y: float
    """Of the middle of the letters."""
    text: str
    anchor: Anchor = "start"
    colour: str = INK
    bold: bool = False
    size: float = TEXT_SIZE

    @property
    def baseline(self) -> float:
        return self.y + 0.36 * self.size

    @property
    def width(self) -> float:
        return text_width(self.text, self.size, self.bold)

    @property
    def left(self) -> float:
        return self.x - self.width * {"start": 0, "middle": 0.5, "end": 1}[self.anchor]


@dataclass
class Drawing:
    width: float = PAGE_WIDTH
    height: float = 0
    shapes: list[Shape] = field(default_factory=list)
    labels: list[Label] = field(default_factory=list)

    @property
    def printed_width(self) -> float:
        """The width at which it fits on a page."""
        return self.width * min(1, PAGE_WIDTH / self.width, PAGE_HEIGHT / self.height)

    def svg(self) -> str:
        size = (
            f'width="{self.width:.0f}pt" height="{self.height:.0f}pt" viewBox="0 0 {self.width:.0f} {self.height:.0f}"'
        )
        families = "".join(f"'{escape(family)}', " for family in (SANS, *self.families))
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="{families}Verdana, sans-serif" '
            f'stroke-linejoin="round">{"".join(map(_svg_shape, self.shapes))}'
            f"{''.join(map(_svg_label, self.labels))}</svg>"
        )

    @property
    def families(self) -> dict[str, str]:
        """The fonts that its labels need besides the usual one."""
        return further_fonts("".join(label.text for label in self.labels))


def rectangle(left: float, top: float, right: float, bottom: float) -> list[Point]:
    return [(left, top), (right, top), (right, bottom), (left, bottom)]


def wrapped(text: str, width: float, size: float = TEXT_SIZE, bold: bool = False, most: int = 2) -> list[str]:
    """The text as lines that fit. What does not fit in `most` lines gives way to an ellipsis."""
    rest = " ".join(drawable(text).split())
    lines: list[str] = []
    while text_width(rest, size, bold) > width:
        fitting = next(count for count in range(len(rest)) if text_width(rest[: count + 1] + "…", size, bold) > width)
        if len(lines) == most - 1:
            return [*lines, rest[:fitting] + "…"]
        cut = max(rest.rfind(" ", 0, fitting + 1), rest.rfind("_", 0, fitting) + 1) or max(fitting, 1)
        lines.append(rest[:cut])
        rest = rest[cut:].lstrip()
    return [*lines, rest] if rest else lines


def _svg_shape(shape: Shape) -> str:
    points = " ".join(f"{x:.2f},{y:.2f}" for x, y in shape.points)
    stroke = f' stroke="{shape.stroke}" stroke-width="{shape.width}"' if shape.stroke else ""
    dashes = f' stroke-dasharray="{" ".join(map(str, shape.dashes))}"' if shape.dashes else ""
    return f'<path d="M{points}{"z" if shape.fill else ""}" fill="{shape.fill or "none"}"{stroke}{dashes}/>'


def _svg_label(label: Label) -> str:
    weight = ' font-weight="bold"' if label.bold else ""
    return (
        f'<text x="{label.x:.1f}" y="{label.baseline:.1f}" font-size="{label.size}" text-anchor="{label.anchor}" '
        f'fill="{label.colour}"{weight}>{escape(label.text)}</text>'
    )
