"""A network in layers, causes above effects, with long arcs led round the boxes."""

import math
from collections import Counter
from dataclasses import dataclass, field
from graphlib import TopologicalSorter
from itertools import accumulate, pairwise
from statistics import fmean

from protocols.documents.charts import Arc, Graph
from protocols.documents.figures.drawing import (
    BLUE,
    MUTED,
    PAGE_WIDTH,
    TEXT_SIZE,
    TINT,
    Drawing,
    Label,
    Point,
    Shape,
    rectangle,
    wrapped,
)
from protocols.documents.fonts import text_width

_LINE_HEIGHT = 9.5
_SWEEPS = 8


@dataclass(eq=False)
class _Stop:
    """A box, or the place where an arc passes through a layer."""

    layer: int
    lines: list[str] = field(default_factory=list)
    x: float = 0
    above: list["_Stop"] = field(default_factory=list)
    below: list["_Stop"] = field(default_factory=list)

    @property
    def width(self) -> float:
        return max((text_width(line, TEXT_SIZE) + 12 for line in self.lines), default=0)

    @property
    def height(self) -> float:
        return len(self.lines) * _LINE_HEIGHT + 9


def draw_graph(graph: Graph) -> Drawing:
    per_layer = max(5, round(math.sqrt(len(graph.nodes))))
    boxes = [
        _Stop(layer, wrapped(label, 72, most=4) or [""])
        for label, layer in zip(graph.nodes, _layer_numbers(graph, per_layer), strict=True)
    ]
    layers: list[list[_Stop]] = [[] for _ in range(max((box.layer for box in boxes), default=0) + 1)]
    routes = [_route(boxes[arc.cause], boxes[arc.effect]) for arc in graph.arcs]
    for stop in *boxes, *(stop for route in routes for stop in route[1:-1]):
        layers[stop.layer].append(stop)
    width = _arrange(layers, gap=24 if len(boxes) <= 15 else 9)
    tallest = max((box.height for box in boxes), default=0)
    pitch = tallest + (40 if len(layers) <= 6 else 24)
    drawing = Drawing(width, (len(layers) - 1) * pitch + tallest + 6)
    middles = [3 + tallest / 2 + layer * pitch for layer in range(len(layers))]
    lines = [_arc_line(route, middles, tallest) for route in routes]
    for arc, line in zip(graph.arcs, lines, strict=True):
        x, y = line[-1]
        drawing.shapes.append(Shape(line, MUTED, 0.8, (3, 2) if arc.dashed else ()))
        drawing.shapes.append(Shape([(x - 2.4, y - 0.5), (x + 2.4, y - 0.5), (x, y + 5)], fill=MUTED))
    for arc, line in zip(graph.arcs, lines, strict=True):
        _label_arc(drawing, arc, line)
    for box in boxes:
        y, across, down = middles[box.layer], box.width / 2, box.height / 2
        drawing.shapes.append(
            Shape(rectangle(box.x - across, y - down, box.x + across, y + down), BLUE, 0.8, fill=TINT)
        )
        first = y - (len(box.lines) - 1) * _LINE_HEIGHT / 2
        drawing.labels += (Label(box.x, first + n * _LINE_HEIGHT, text, "middle") for n, text in enumerate(box.lines))
    return drawing


def _layer_numbers(graph: Graph, per_layer: int) -> list[int]:
    causes: dict[int, list[int]] = {node: [] for node in range(len(graph.nodes))}
    effects: dict[int, list[int]] = {node: [] for node in causes}
    for arc in graph.arcs:
        causes[arc.effect].append(arc.cause)
        effects[arc.cause].append(arc.effect)
    order = list(TopologicalSorter(causes).static_order())
    layers = [0] * len(order)
    filled: Counter[int] = Counter()
    for node in order:
        layer = max((layers[cause] + 1 for cause in causes[node]), default=0)
        while filled[layer] >= per_layer:
            layer += 1
        layers[node] = layer
        filled[layer] += 1
    # A first cause sits just above its first effect, where there is room, so that its arcs are short.
    for node in order:
        if effects[node] and not causes[node]:
            lower = min(layers[effect] for effect in effects[node]) - 1
            if filled[lower] < per_layer:
                filled.update({lower: 1})
                filled.subtract({layers[node]: 1})
                layers[node] = lower
    return layers


def _route(cause: _Stop, effect: _Stop) -> list[_Stop]:
    route = [cause, *(_Stop(layer) for layer in range(cause.layer + 1, effect.layer)), effect]
    for upper, lower in pairwise(route):
        upper.below.append(lower)
        lower.above.append(upper)
    return route


def _arrange(layers: list[list[_Stop]], gap: float) -> float:
    """Moves each stop towards its neighbours, sweeping down and up in turn. Returns the width of the whole."""
    width = max(PAGE_WIDTH, *(_offsets(layer, gap)[-1] + 8 for layer in layers))
    for sweep in range(_SWEEPS + 1):
        for layer in reversed(layers) if sweep % 2 else layers:
            wanted = {
                stop: fmean([other.x for other in (stop.below if sweep % 2 else stop.above)] or [stop.x or width / 2])
                for stop in layer
            }
            layer.sort(key=wanted.__getitem__)
            _spread(layer, [wanted[stop] for stop in layer], gap, width)
    edges = [stop.x + side * stop.width / 2 for layer in layers for stop in layer for side in (-1, 1)] or [0]
    shift = (width - min(edges) - max(edges)) / 2
    for layer in layers:
        for stop in layer:
            stop.x += shift
    return width


def _offsets(layer: list[_Stop], gap: float) -> list[float]:
    """Where each stop's room starts when the layer is packed, and last where it ends."""
    return [0, *accumulate(stop.width + (gap if stop.lines else 7) for stop in layer)]


def _spread(layer: list[_Stop], wanted: list[float], gap: float, width: float) -> None:
    """Puts the stops as near to their wanted places as they can be, in order and without overlap."""
    offsets = _offsets(layer, gap)
    packed = [(start + end) / 2 for start, end in pairwise(offsets)]
    runs: list[list[float]] = []
    for place, middle in zip(wanted, packed, strict=True):
        runs.append([place - middle])
        while len(runs) > 1 and fmean(runs[-2]) > fmean(runs[-1]):
            runs[-2:] = [runs[-2] + runs[-1]]
    shifts = [min(max(fmean(run), 4), width - 4 - offsets[-1]) for run in runs for _ in run]
    for stop, middle, shift in zip(layer, packed, shifts, strict=True):
        stop.x = middle + shift


def _port(stop: _Stop, neighbours: list[_Stop], towards: _Stop) -> float:
    """Arcs meet a box side by side, in the order of where they come from."""
    rank = sorted(neighbours, key=lambda other: other.x).index(towards)
    return stop.x + (rank - (len(neighbours) - 1) / 2) * min(12, stop.width / (len(neighbours) + 1))


def _arc_line(route: list[_Stop], middles: list[float], tallest: float) -> list[Point]:
    first, last = route[0], route[-1]
    points = [(_port(first, first.below, route[1]), middles[first.layer] + first.height / 2)]
    for upper, lower in pairwise(route):
        x1, y1 = _port(upper, upper.below, lower), middles[upper.layer] + tallest / 2
        x2, y2 = _port(lower, lower.above, upper), middles[lower.layer] - tallest / 2 - 5
        for step in range(17):
            t = step / 16
            points.append((x1 + (x2 - x1) * t * t * (3 - 2 * t), y1 + (y2 - y1) * t * (1.5 - 1.5 * t + t * t)))
    return [*points, (points[-1][0], middles[last.layer] - last.height / 2 - 5)]


def _label_arc(drawing: Drawing, arc: Arc, line: list[Point]) -> None:
    """On the arc's first bend, at the first of a few places that no other label has taken."""
    for text in wrapped(arc.label, 60, 6.5, most=1):
        places = [Label(*line[step], text, "middle", MUTED, size=6.5) for step in (9, 6, 12, 4, 14)]
        free = (
            place
            for place in places
            if all(
                abs(place.y - other.y) > 8 or abs(place.x - other.x) > (place.width + other.width) / 2 + 3
                for other in drawing.labels
            )
        )
        label = next(free, places[0])
        behind = rectangle(label.left - 1.5, label.y - 4, label.left + label.width + 1.5, label.y + 4)
        drawing.shapes.append(Shape(behind, fill="#ffffff"))
        drawing.labels.append(label)
