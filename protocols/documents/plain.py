"""The words of a document, without its layout."""

from collections.abc import Sequence

from protocols.documents.content import Block, map_text


def as_text(blocks: Sequence[Block]) -> str:
    """Every printed string, one a line."""
    lines: list[str] = []

    def keep(text: str) -> str:
        lines.append(text)
        return text

    map_text(list(blocks), keep)
    return "\n".join(lines)
