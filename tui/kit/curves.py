"""A plot of a few curves, such as CDFs. It imports NumPy, so import it after the first frame."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import cycle

import numpy as np
from numpy.typing import ArrayLike, NDArray
from rich.style import Style
from rich.text import Text
from textual.app import ComposeResult
from textual.widget import Widget
from textual.widgets import Static
from textual_plot import HiResMode, NumericAxisFormatter, PlotWidget

from protocols.numbers import distinct

_MARKERS = "●◆■▲○◇"
_COLOURS = ("curves--first", "curves--second", "curves--third", "curves--fourth")
_CELLS_PER_TICK = 11


@dataclass(frozen=True)
class Curve:
    """Points joined by straight lines. Each curve has a marker of its own, so that colour is never the only clue."""

    label: str
    x: ArrayLike
    y: ArrayLike
    dots: bool = False
    """Mark every point, and not just a few places along the line."""
    faint: bool = False
    """Background, with no marker. Those with the same label share one entry in the key."""


class _Axis(NumericAxisFormatter):  # type: ignore[misc]
    """Round ticks with short labels. On a logarithmic axis the coordinates are powers of ten."""

    def __init__(self, plot: Widget, *, log: bool, across: bool) -> None:
        self._plot, self._log, self._across = plot, log, across

    def get_ticks(self, min_: float, max_: float, max_ticks: int = 8) -> list[float]:
        size = self._plot.size
        room = max(2, min(10, size.width // _CELLS_PER_TICK) if self._across else min(6, size.height // 3))
        if self._log and max_ - min_ >= 1:
            powers = range(math.floor(min_), math.ceil(max_) + 1)
            for steps in ((1, 2, 5), (1, 3), (1,)):
                ticks = [tick for n in powers for step in steps if min_ <= (tick := n + math.log10(step)) <= max_]
                if len(ticks) <= room:
                    break
            return ticks[:: -math.ceil(len(ticks) / room)][::-1]
        low, high = (10**min_, 10**max_) if self._log else (min_, max_)
        unit = 10.0 ** math.floor(math.log10((high - low) / room))
        step = next(unit * n for n in (1, 2, 2.5, 5, 10) if (high - low) / (unit * n) <= room)
        ticks = [n * step for n in range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)]
        return [min(max(math.log10(tick) if self._log else tick, min_), max_) for tick in ticks]

    def get_labels_for_ticks(self, ticks: Sequence[float]) -> list[str]:
        values = [10**tick if self._log else tick for tick in ticks]
        labels = zip(distinct(values, 6), values, strict=True)
        short = [f"{value:.6g}".replace("e+0", "e").replace("e+", "e").replace("e-0", "e-") for value in values]
        unique = len(set(short)) == len(short)
        return [brief if unique and len(full) > 6 else full for (full, _), brief in zip(labels, short, strict=True)]


class CurvePlot(Widget):
    """Call `show` once it is mounted, and again whenever the curves change."""

    COMPONENT_CLASSES = {*_COLOURS, "curves--faint", "curves--mark"}
    DEFAULT_CSS = """
    CurvePlot {
        height: 1fr;
        & > PlotWidget { height: 1fr; }
        & > Static { height: auto; max-height: 2; padding-left: 7; }
        PlotWidget > .plot--axis { color: $foreground 35%; }
        PlotWidget > .plot--tick { color: $foreground 70%; text-style: none; }
        & > .curves--first { color: $text-primary; }
        & > .curves--second { color: $text-warning; }
        & > .curves--third { color: $text-success; }
        & > .curves--fourth { color: $text-error; }
        & > .curves--faint { color: $foreground 30%; }
        & > .curves--mark { color: $foreground; }
    }
    """

    _curves: Sequence[Curve] = ()

    def compose(self) -> ComposeResult:
        plot = PlotWidget(allow_pan_and_zoom=False)
        plot.can_focus = False
        for margin, cells in ((PlotWidget.margin_top, 0), (PlotWidget.margin_bottom, 1), (PlotWidget.margin_left, 7)):
            plot.set_reactive(margin, cells)
        yield plot
        yield Static()  # The library's own legend reads labels as markup, and covers the curves.

    def on_mount(self) -> None:
        self.app.theme_changed_signal.subscribe(self, lambda _: self.call_after_refresh(self._draw))

    def show(
        self,
        curves: Sequence[Curve],
        *,
        x_label: str = "",
        log_x: bool = False,
        x_range: tuple[float, float] | None = None,
        y_range: tuple[float, float] | None = None,
        marks: Sequence[tuple[str, float]] = (),
    ) -> None:
        """`marks` are labelled vertical lines. Values are in their own unit, also on a logarithmic axis."""
        self._curves, self._marks, self._x_label, self._log = curves, marks, x_label, log_x
        self._x_range, self._y_range = x_range, y_range
        self._draw()

    def _place(self, values: ArrayLike) -> NDArray[np.float64]:
        placed = np.asarray(values, dtype=float)
        return np.log10(np.where(placed > 0, placed, np.nan)) if self._log else placed

    def _colour(self, component: str) -> str:
        return str(Style(color=self.get_component_rich_style(component).color))

    def _draw(self) -> None:
        plot, key = self.query_one(PlotWidget), []
        plot.clear()
        plot.visible = bool(self._curves)
        if not self._curves:
            self.query_one(Static).update("")
            return
        marks = self._place([x for _, x in self._marks])
        points = [(self._place(curve.x), np.asarray(curve.y, dtype=float)) for curve in self._curves]
        left, right = _span(
            self._place(self._x_range) if self._x_range else np.concatenate([marks, *(x for x, _ in points)])
        )
        bottom, top = _span(np.array(self._y_range) if self._y_range else np.concatenate([y for _, y in points]))
        plot.set_xlimits(left, right)
        plot.set_ylimits(bottom, top)
        plot.set_x_formatter(_Axis(plot, log=self._log, across=True))
        plot.set_y_formatter(_Axis(plot, log=False, across=False))

        faint = self._colour("curves--faint")
        for curve, (x, y) in zip(self._curves, points, strict=True):
            if curve.faint:
                plot.plot(x, y, line_style=faint, hires_mode=HiResMode.BRAILLE)
        strong = [(curve, xy) for curve, xy in zip(self._curves, points, strict=True) if not curve.faint]
        looks = list(zip(strong, cycle(_MARKERS), map(self._colour, cycle(_COLOURS)), strict=False))
        for (curve, (x, y)), marker, colour in reversed(looks):  # The first curve is drawn last, on top.
            plot.plot(x, y, line_style=colour, hires_mode=HiResMode.BRAILLE)
            key.insert(0, Text.assemble((marker, colour), f" {curve.label}"))
        for place, ((curve, (x, y)), marker, colour) in reversed(list(enumerate(looks))):
            if not curve.dots:
                at = left + (right - left) * (np.arange(4) + (place + 1) / (len(looks) + 1)) / 4
                x, y = at, np.interp(at, x, y, left=np.nan, right=np.nan)
            inside = (left <= x) & (x <= right) & (bottom <= y) & (y <= top)
            plot.scatter(x[inside], y[inside], marker=marker, marker_style=colour)
        key += [Text.assemble(("⠤⠒", faint), f" {name}") for name in {c.label: 0 for c in self._curves if c.faint}]
        for (label, _), at in zip(self._marks, marks, strict=True):
            if left <= at <= right:
                plot.add_v_line(at, line_style=self._colour("curves--mark"))
                key.append(Text(f"│ {label}"))
        if self._x_label:
            key.append(Text(f"→ {self._x_label}", "italic"))
        self.query_one(Static).update(Text("   ").join(key))


def _span(values: NDArray[np.float64]) -> tuple[float, float]:
    finite = values[np.isfinite(values)]
    low, high = (float(finite.min()), float(finite.max())) if len(finite) else (0.0, 1.0)
    return (low, high) if low < high else (low - (abs(low) or 1) / 2, high + (abs(high) or 1) / 2)
