"""Choosing a file or a folder. Await these inside a flow; cancelling raises `Cancelled`."""

from pathlib import Path

from textual.dom import DOMNode
from textual.screen import Screen
from textual_fspicker import FileOpen, FileSave, SelectDirectory

from engine.progress import Cancelled
from tui.kit.dialogs import confirm


async def _pick(node: DOMNode, picker: Screen[Path | None]) -> Path:
    path = await node.app.push_screen_wait(picker)
    if path is None:
        raise Cancelled
    return path.expanduser()


def _start(node: DOMNode) -> Path:
    """Beside the open study, where its spreadsheets and documents usually are."""
    folder: Path | None = getattr(node.app, "study").folder  # noqa: B009
    return folder.resolve().parent if folder else Path.cwd()


async def pick_file(node: DOMNode, title: str) -> Path:
    return await _pick(node, FileOpen(_start(node), title))


async def pick_folder(node: DOMNode, title: str) -> Path:
    return await _pick(node, SelectDirectory(_start(node), title))


async def pick_output(node: DOMNode, title: str, name: str) -> Path:
    """Where to write. If something is there already, the user has agreed to replace it."""
    path = await _pick(node, FileSave(_start(node), title, default_file=name))
    if path.is_file():
        await confirm(node, "That file exists", str(path), "Replace it")
    return path
