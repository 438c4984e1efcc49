"""Sets the manual's sections as lines of a given width.

Textual's Markdown widget makes a widget of every paragraph and cell, and takes a tenth of a second over a short page.
"""

from collections.abc import Iterable, Sequence

from markdown_it.tree import SyntaxTreeNode
from rich.console import Console
from rich.style import Style
from rich.text import Text

from tui.help.manual import Manual, Section
from tui.kit.look import ACCENT, HEADING, MUTED, SECOND

_STYLES = {"strong": "bold", "em": "italic", "code_inline": SECOND}
_GAP = 2


class Typeset:
    """`anchors` gives the line of each topic. A link's text has the meta `link`: its place in `links`."""

    def __init__(self, manual: Manual, sections: Sequence[Section], width: int, console: Console) -> None:
        self.lines: list[Text] = []
        self.anchors: dict[str, int] = {}
        self.links: list[str] = []
        self._manual, self._console = manual, console
        for self._section in sections:
            self.anchors[self._section.topic] = len(self.lines)
            self.lines += [*self._heading(width), *self._blocks(self._section.blocks, width), Text()]

    def line_of_link(self, link: int) -> int:
        return next(at for at, line in enumerate(self.lines) if link_spans(line, link))

    def _heading(self, width: int) -> list[Text]:
        title, level = self._section.title, self._section.level
        lines = self._wrap(Text(title, HEADING if level < 3 else "bold"), width)
        rule = Text(("━" if level == 1 else "─") * min(len(title), width), ACCENT if level == 1 else MUTED)
        return [*lines, rule] if level < 3 else lines

    def _wrap(self, text: Text, width: int) -> list[Text]:
        return list(Text.assemble(text).wrap(self._console, max(width, 1), overflow="fold"))

    def _blocks(self, blocks: Iterable[SyntaxTreeNode], width: int, *, spaced: bool = True) -> list[Text]:
        lines: list[Text] = []
        for block in blocks:
            if made := self._block(block, width):
                lines += [Text()] * bool(lines and spaced) + made
        return lines

    def _block(self, block: SyntaxTreeNode, width: int) -> list[Text]:
        if block.type == "paragraph":
            return self._wrap(text, width) if (text := self._inline(block)) else []
        if block.type in ("fence", "code_block"):
            return _indented(self._wrap(Text(block.content.rstrip("\n"), SECOND), width - 2), "  ")
        if block.type == "table":
            return self._table(
                [[self._inline(cell) for cell in row.children] for part in block.children for row in part.children],
                width,
            )
        if block.type in ("bullet_list", "ordered_list"):
            lines = []
            for number, item in enumerate(block.children, int(block.attrs.get("start", 1))):
                marker = "• " if block.type == "bullet_list" else f"{number}. "
                lines += _indented(self._blocks(item.children, width - len(marker), spaced=False), marker)
            return lines
        return _indented(self._blocks(block.children, width - 2), "  ")

    def _inline(self, node: SyntaxTreeNode) -> Text:
        if node.type in ("softbreak", "hardbreak"):
            return Text(" " if node.type == "softbreak" else "\n")
        if node.type in ("image", "html_inline"):
            return Text()
        text = Text().join(map(self._inline, node.children)) if node.children else Text(node.content)
        if node.type == "link" and self._manual.has(topic := self._section.topic_of(node)):
            text.stylize(Style(color=ACCENT, underline=True, meta={"link": len(self.links)}))
            self.links.append(topic)
        elif node.type in _STYLES:
            text.stylize(_STYLES[node.type])
        return text

    def _table(self, rows: list[list[Text]], width: int) -> list[Text]:
        widths = [max(cell.cell_len for cell in column) for column in zip(*rows, strict=True)]
        while sum(widths) + _GAP * (len(widths) - 1) > width and max(widths) > 1:
            widths[widths.index(max(widths))] -= 1
        for cell in rows[0]:
            cell.stylize(f"bold {MUTED}")
        lines = []
        for row in rows if any(rows[0]) else rows[1:]:
            cells = [self._wrap(cell, room) for cell, room in zip(row, widths, strict=True)]
            for at in range(max(map(len, cells))):
                parts = [cell[at] if at < len(cell) else Text() for cell in cells]
                for part, room in zip(parts, widths, strict=True):
                    part.align("left", room)
                lines.append(Text(" " * _GAP).join(parts))
        return lines


def _indented(lines: list[Text], marker: str) -> list[Text]:
    return [Text.assemble(" " * len(marker) if at else marker, line) for at, line in enumerate(lines)]


def link_spans(line: Text, link: int) -> list[tuple[int, int]]:
    return [
        (start, end) for start, end, style in line.spans if isinstance(style, Style) and style.meta.get("link") == link
    ]
