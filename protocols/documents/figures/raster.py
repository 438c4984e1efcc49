"""A drawing as a PNG file."""

import io
import math
from functools import lru_cache
from typing import Any

from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.colors import to_rgb
from matplotlib.font_manager import FontProperties, fontManager
from matplotlib.path import Path
from matplotlib.transforms import Affine2D
from PIL import Image

from protocols.documents.figures.drawing import INK, Drawing, Shape, rectangle
from protocols.documents.fonts import SANS, further_fonts, text_width


def png(drawing: Drawing, dots_per_inch: int = 300, compact: bool = False) -> bytes:
    """A compact file has only shades of the drawing's own colours, which is half the size and quicker to write."""
    zoom = dots_per_inch / 72
    picture = _shapes(drawing, zoom)
    for label in drawing.labels:
        letters = _letters(label.text, label.size, label.bold, zoom)
        corner = round((label.left - label.size) * zoom), round(label.baseline * zoom) - letters.height * 3 // 4
        picture.paste(label.colour, corner, letters)
    if compact:
        used = {colour for shape in drawing.shapes for colour in (shape.stroke, shape.fill) if colour}
        palette = _palette(frozenset(used | {label.colour for label in drawing.labels}))
        picture = picture.quantize(palette=palette, dither=Image.Dither.NONE)
    file = io.BytesIO()
    picture.save(file, "png", dpi=(dots_per_inch, dots_per_inch), compress_level=1)
    return file.getvalue()


@lru_cache
def _palette(colours: frozenset[str]) -> Image.Image:
    steps = 255 // max(len(colours), 1)
    shades = (
        [round(255 * (1 - (1 - part) * step / steps)) for part in to_rgb(colour)]
        for colour in sorted(colours)
        for step in range(1, steps + 1)
    )
    palette = Image.new("P", (1, 1))
    # Pillow matches colours roughly, and would take a shade that is nearly white for the paper.
    palette.putpalette([255, 255, 255, *(part for shade in shades if min(shade) < 244 for part in shade)])
    return palette


def _canvas(width: float, height: float, zoom: float) -> Any:
    return RendererAgg(math.ceil(width * zoom), math.ceil(height * zoom), zoom * 72)  # type: ignore[no-untyped-call]


def _picture(canvas: Any) -> Image.Image:
    return Image.frombuffer("RGBA", (canvas.width, canvas.height), canvas.buffer_rgba())


def _shapes(drawing: Drawing, zoom: float) -> Image.Image:
    canvas = _canvas(drawing.width, drawing.height, zoom)
    to_pixels = Affine2D().scale(zoom, -zoom).translate(0, canvas.height)
    pen = canvas.new_gc()
    pen.set_snap(False)
    paper = Shape(rectangle(-1, -1, drawing.width + 1, drawing.height + 1), fill="#ffffff")
    for shape in paper, *drawing.shapes:
        pen.set_foreground(shape.stroke or INK)
        pen.set_linewidth(shape.width if shape.stroke else 0)
        pen.set_dashes(0, shape.dashes or None)
        path = Path([*shape.points, shape.points[0]], closed=True) if shape.fill else Path(shape.points)
        canvas.draw_path(pen, path, to_pixels, to_rgb(shape.fill) if shape.fill else None)
    return _picture(canvas).convert("RGB")


@lru_cache(maxsize=2000)
def _letters(text: str, size: float, bold: bool, zoom: float) -> Image.Image:
    """A stencil, since the same labels come back in every figure. It has a margin of one letter at each end."""
    further = further_fonts(text)
    for family, file in further.items():
        if family not in fontManager.get_font_names():
            fontManager.addfont(file)
    font = FontProperties(family=[SANS, *further], size=size, weight="bold" if bold else "normal")
    canvas = _canvas(text_width(text, size, bold) * 1.1 + 2 * size, 2 * size, zoom)
    canvas.draw_text(canvas.new_gc(), size * zoom, canvas.height * 3 // 4, text, font, 0)
    return _picture(canvas).getchannel("A")
