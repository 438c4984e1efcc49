"""Interval plots, curves and bars. Roles differ in shape or dashes as well as in colour."""

import math
from collections.abc import Sequence
from itertools import cycle
from typing import NamedTuple

from protocols.documents.charts import Bars, Chart, Curve, Curves, Graph, Interval, Intervals, Role, SideBySide
from protocols.documents.figures.axis import TICK_SIZE, Axis, round_values, tick_label
from protocols.documents.figures.drawing import (
    BLUE,
    GRID,
    MUTED,
    PAGE_WIDTH,
    TEXT_SIZE,
    TINT,
    Drawing,
    Label,
    Shape,
    rectangle,
    wrapped,
)
from protocols.documents.figures.graph import draw_graph
from protocols.documents.fonts import text_width

TRUE_VALUE = "True value"
_RED = "#b42318"


class _Look(NamedTuple):
    colour: str
    width: float
    corners: int
    """Of its marker: 4 is a diamond, and many make a dot."""
    dashes: tuple[float, ...] = ()
    hollow: bool = False


_LOOKS: dict[Role, _Look] = {
    "expert": _Look("#6b7787", 0.9, 12),
    "own": _Look("#c2620a", 1.6, 12),
    "pool": _Look(BLUE, 1.6, 4),
    "alternative": _Look("#1b8a7a", 1.2, 4, (4, 2), hollow=True),
}
_FAINT = _Look("#aab3bf", 0.5, 12)
_FURTHER_LOOKS = (
    _LOOKS["alternative"],
    _Look("#c2620a", 1.2, 3, (1.2, 1.6)),
    _Look("#7c4dab", 1.2, 12, (6, 2, 1.2, 2), hollow=True),
)
_TRUE_LOOK = _Look(_RED, 0.9, 3, (2.5, 1.5))


def draw(chart: Chart) -> Drawing:
    if isinstance(chart, Graph):
        return draw_graph(chart)
    drawing = Drawing()
    match chart:
        case Intervals():
            drawing.height = _intervals(drawing, chart, 0, PAGE_WIDTH)
        case Curves():
            drawing.height = _curves(drawing, chart, 40, PAGE_WIDTH - 40, 135)
        case Bars():
            drawing.height = _bars(drawing, chart)
        case SideBySide():
            split = PAGE_WIDTH * 0.57
            bottom = min(max(_rows_bottom(chart.left), 85), 190)
            drawing.height = max(
                _intervals(drawing, chart.left, 0, split - 10, bottom),
                _curves(drawing, chart.right, split + 4, PAGE_WIDTH, bottom),
            )
    return drawing


def _marker(x: float, y: float, look: _Look, radius: float = 2.1) -> Shape:
    radius *= 1.45 if look.corners < 6 else 1
    turns = (2 * math.pi * corner / look.corners for corner in range(look.corners))
    points = [(x + radius * math.sin(turn), y - radius * math.cos(turn)) for turn in turns]
    return Shape(points, look.colour, 0.8, fill="#ffffff" if look.hollow else look.colour)


def _row_height(count: int) -> float:
    """Close enough, for a panel of up to about thirty-five, to get two figures on a page."""
    return 9 if count > 36 else min(13 if count <= 6 else 11, 248 / max(count, 1))


def _row_text_size(step: float) -> float:
    return min(TEXT_SIZE, round(step * 0.9, 1))


def _rows_bottom(chart: Intervals) -> float:
    return 15 + len(chart.rows) * _row_height(len(chart.rows))


def _row_labels(
    drawing: Drawing, rows: Sequence[tuple[str, bool]], left: float, most: float, top: float, step: float
) -> float:
    """Writes each row's label, bold or not, and returns where the plot may start."""
    size = _row_text_size(step)
    labels = [
        Label(left + 3, top + (row + 0.5) * step, "".join(wrapped(text, most, size, bold, 1)), bold=bold, size=size)
        for row, (text, bold) in enumerate(rows)
    ]
    drawing.labels += labels
    return left + max((label.width for label in labels), default=0) + 10


def _intervals(drawing: Drawing, chart: Intervals, left: float, right: float, least_bottom: float = 0) -> float:
    top, bottom = 15.0, max(_rows_bottom(chart), least_bottom)
    step = (bottom - top) / max(len(chart.rows), 1)
    rows = [(row.label, row.role in ("own", "pool")) for row in chart.rows]
    start = _row_labels(drawing, rows, left, (right - left) * 0.42, top, step)
    values = list(chart.window or (value for row in chart.rows for value in row.values))
    axis = Axis.covering(values + ([] if chart.true_value is None else [chart.true_value]), chart.log, start, right - 2)
    for position, row in enumerate(chart.rows):
        if row.role in ("pool", "alternative"):
            band = rectangle(left, top + position * step, axis.right, top + (position + 1) * step + 0.2)
            drawing.shapes.append(Shape(band, fill=TINT))
    cut = "(arrows lead off the axis)" if chart.window else ""
    height = axis.draw(drawing, top, bottom, f"{chart.axis} {cut}".strip())
    if chart.true_value is not None:
        _reference(drawing, axis, chart.true_value, TRUE_VALUE, top, bottom)
    for position, row in enumerate(chart.rows):
        _interval(drawing, row, axis, top + (position + 0.5) * step)
    return height


def _interval(drawing: Drawing, row: Interval, axis: Axis, y: float) -> None:
    if not row.values:
        drawing.labels.append(Label(axis.left + 2, y, "no answer", colour=MUTED, size=6.5))
        return
    look, places = _LOOKS[row.role], [axis.at(value) for value in row.values]
    ends = [(min(max(x, axis.left + 4), axis.right - 4), y) for x in (places[0], places[-1])]
    drawing.shapes.append(Shape(ends, look.colour, look.width))
    for tip, back, beyond in (axis.left, 5, places[0] < axis.left), (axis.right, -5, places[-1] > axis.right):
        if beyond:
            drawing.shapes.append(Shape([(tip, y), (tip + back, y - 2.6), (tip + back, y + 2.6)], fill=look.colour))
    shown = [(x, level) for x, level in zip(places, row.levels, strict=True) if axis.left <= x <= axis.right]
    for x, level in shown:
        if level != 0.5:
            reach = 2.5 if x in (places[0], places[-1]) else 1.7
            drawing.shapes.append(Shape([(x, y - reach), (x, y + reach)], look.colour, 0.9))
    drawing.shapes += (_marker(x, y, look) for x, level in shown if level == 0.5)


def _reference(drawing: Drawing, axis: Axis, value: float, text: str, top: float, bottom: float) -> None:
    x = axis.at(value)
    drawing.shapes.append(Shape([(x, top - 3), (x, bottom)], _RED, _TRUE_LOOK.width, _TRUE_LOOK.dashes))
    if text:
        half = text_width(text, TICK_SIZE) / 2
        drawing.labels.append(Label(min(x, axis.right - half), top - 9, text, "middle", _RED, size=TICK_SIZE))


def _curve_looks(curves: Sequence[Curve]) -> list[_Look]:
    """The first curve of a role has that role's look; those with other labels get looks of their own."""
    further = cycle(_FURTHER_LOOKS)
    looks: dict[tuple[Role, str], _Look] = {}
    crowd = sum(curve.role == "expert" for curve in curves) > 1
    for curve in curves:
        if curve.role == "expert":
            looks[curve.role, curve.label] = _FAINT if crowd and curve.marks == "line" else _LOOKS["expert"]
        elif (curve.role, curve.label) not in looks:
            taken = curve.role == "alternative" or _LOOKS[curve.role] in looks.values()
            looks[curve.role, curve.label] = next(further) if taken else _LOOKS[curve.role]
    return [looks[curve.role, curve.label] for curve in curves]


def _curves(drawing: Drawing, chart: Curves, left: float, right: float, bottom: float) -> float:
    top = 17.0
    heights = [y for curve in chart.curves for y in curve.y] or [1.0]
    scattered = all(curve.marks == "dots" for curve in chart.curves)
    ticks = round_values(min(heights) if scattered else min(0, *heights), round(max(heights), 9) or 1, 4)
    start = left + max(text_width(tick_label(tick), TICK_SIZE) for tick in ticks) + 5
    values = [x for curve in chart.curves for x in curve.x] + ([] if chart.true_value is None else [chart.true_value])
    axis = Axis.covering(values, chart.log, start, right - 3, margin=0.02)

    def level(y: float) -> float:
        return bottom - (y - ticks[0]) / (ticks[-1] - ticks[0]) * (bottom - top)

    for tick in ticks:
        drawing.shapes.append(Shape([(start, level(tick)), (axis.right, level(tick))], GRID, 0.5))
        drawing.labels.append(Label(start - 4, level(tick), tick_label(tick), "end", MUTED, size=TICK_SIZE))
    drawing.labels += (Label(left, 6, line, colour=MUTED) for line in wrapped(chart.y_axis, right - left, most=1))
    height = axis.draw(drawing, top, bottom, chart.x_axis)
    legend: dict[str, tuple[_Look, str]] = {}
    for curve, look in zip(chart.curves, _curve_looks(chart.curves), strict=True):
        points = [(axis.at(x), level(y)) for x, y in zip(curve.x, curve.y, strict=True)]
        if curve.marks != "dots" and points:
            drawing.shapes.append(Shape(points, look.colour, look.width, look.dashes))
        if curve.marks != "line":
            drawing.shapes += (_marker(x, y, look, 1.8) for x, y in points)
        if curve.label:
            legend[curve.label] = look, curve.marks
    if chart.true_value is not None:
        _reference(drawing, axis, chart.true_value, "", top + 3, bottom)
        legend[TRUE_VALUE] = _TRUE_LOOK, "line"
    return _legend(drawing, legend, left, right, height)


def _legend(drawing: Drawing, entries: dict[str, tuple[_Look, str]], left: float, right: float, top: float) -> float:
    x, y = left, top + 4
    for label, (look, marks) in entries.items():
        text = "".join(wrapped(label, right - left - 18, TICK_SIZE, most=1))
        width = 14 + text_width(text, TICK_SIZE)
        if x > left and x + width > right:
            x, y = left, y + 10
        if marks != "dots":
            drawing.shapes.append(Shape([(x, y), (x + 11, y)], look.colour, look.width, look.dashes))
        if marks != "line":
            drawing.shapes.append(_marker(x + 5.5, y, look, 1.8))
        drawing.labels.append(Label(x + 14, y, text, size=TICK_SIZE))
        x += width + 7
    return y + 6 if entries else top


def _bars(drawing: Drawing, chart: Bars) -> float:
    top, step = 15.0 if chart.threshold is not None else 3.0, _row_height(len(chart.bars))
    bottom = top + step * len(chart.bars) + 2
    start = _row_labels(
        drawing, [(bar.label, bar.role == "own") for bar in chart.bars], 0, PAGE_WIDTH * 0.45, top, step
    )
    texts = ["".join(wrapped(bar.text, 90, most=1)) for bar in chart.bars]
    end = PAGE_WIDTH - 12 - max((text_width(text, TEXT_SIZE) for text in texts), default=0)
    longest = max([chart.threshold or 0, *(bar.value for bar in chart.bars)])
    axis = Axis(
        0, longest * 1.03 or 1, False, start, end, whole=longest > 1 and all(bar.value % 1 == 0 for bar in chart.bars)
    )
    height = axis.draw(drawing, top, bottom, chart.axis)
    for position, (bar, text) in enumerate(zip(chart.bars, texts, strict=True)):
        y = top + (position + 0.5) * step
        colour = "#9aa8b8" if bar.role == "expert" else _LOOKS[bar.role].colour
        drawing.shapes.append(
            Shape(rectangle(start, y - step * 0.32, axis.at(bar.value), y + step * 0.32), fill=colour)
        )
        drawing.labels.append(Label(PAGE_WIDTH - 2, y, text, "end", size=_row_text_size(step)))
    if chart.threshold is not None:
        _reference(drawing, axis, chart.threshold, chart.threshold_label, top, bottom)
    return height
