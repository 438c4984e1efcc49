"""PDF, by typst. The template reads the document as JSON, so no text is ever taken for markup."""

from importlib.resources import files
from pathlib import Path

import msgspec

from engine.errors import FractileError
from engine.progress import Progress
from protocols.documents.content import Document, Figure, map_text
from protocols.documents.figures.plots import draw
from protocols.documents.fonts import SANS, bundled_fonts, drawable, further_fonts
from protocols.documents.render.layout import UNBROKEN_LETTERS, Placed, placed


def render(document: Document, progress: Progress) -> bytes:
    try:
        import typst
    except ImportError:
        raise FractileError(
            "PDF files cannot be made on this computer, because typst is not available for it. "
            "Choose Word or HTML, and print to PDF from there."
        ) from None
    document = map_text(document, drawable)
    parts = placed(document)
    blocks = []
    for done, part in enumerate(parts):
        # Typesetting is the larger share of the work, and cannot report on itself.
        progress(done, 3 * len(parts))
        blocks.append(_for_template(part))
    data = msgspec.json.encode(msgspec.structs.asdict(document) | {"blocks": blocks}).decode()
    fonts = further_fonts(data)
    settings = msgspec.json.encode({"fonts": [SANS, *fonts], "unbroken": UNBROKEN_LETTERS}).decode()
    folders = [str(bundled_fonts()), *sorted({str(Path(file).parent) for file in fonts.values()})]
    return typst.compile(
        files(__package__).joinpath("document.typ").read_bytes(),
        format="pdf",
        font_paths=typst.Fonts(include_system_fonts=False, font_paths=folders),
        sys_inputs={"document": data, "settings": settings},
    )


def _for_template(part: Placed) -> dict[str, object]:
    if isinstance(part.block, Figure):
        drawing = draw(part.block.chart)
        return {"type": "Figure", "caption": part.block.caption, "svg": drawing.svg(), "width": drawing.printed_width}
    layout = [list(each) for each in part.columns]
    return {**msgspec.to_builtins(part.block), "number": part.number, "layout": layout, "sticky": part.with_next}
