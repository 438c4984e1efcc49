"""Long work, off the screen's thread, with a progress bar and a way to stop it."""

import asyncio
from collections.abc import Callable
from typing import TypeVar

from rich.text import Text
from textual.app import ComposeResult
from textual.dom import DOMNode

from engine.progress import Cancelled, Progress
from tui.kit.dialogs import Dialog
from tui.kit.plots import bar
from tui.kit.text import Picture

T = TypeVar("T")
_UNNOTICED_SECONDS = 0.15


class Working(Dialog[None]):
    def __init__(self, title: str) -> None:
        super().__init__(title)
        self.share = 0.0
        self.stopped = self.left_behind = False

    def body(self) -> ComposeResult:
        yield Picture(self._draw)

    def on_mount(self) -> None:
        self.set_interval(0.1, self._tick)

    def _tick(self) -> None:
        if self.left_behind:  # The screen that started the job closed just as this box opened.
            self.finish(None)
        else:
            self.query(Picture).refresh()

    def _draw(self, width: int) -> Text:
        return Text("Stopping…") if self.stopped else bar(self.share, width - 6).append(f" {self.share:4.0%}")

    def report(self, done: float, total: float) -> None:
        if self.stopped:
            raise Cancelled
        self.share = done / total if total else 0.0

    def action_cancel(self) -> None:
        self.stopped = True


async def run_job(node: DOMNode, title: str, work: Callable[[Progress], T]) -> T:
    """Run `work(progress)` in a thread, inside a flow. It must not touch a widget. Escape raises `Cancelled`."""
    dialog = Working(title)
    job = asyncio.ensure_future(asyncio.to_thread(work, dialog.report))
    try:
        await asyncio.wait([job], timeout=_UNNOTICED_SECONDS)
        if not job.done():
            await node.app.push_screen(dialog)
            await asyncio.wait([job])
            while node.app.screen is not dialog and dialog in node.app.screen_stack:  # Help may be open over it.
                await asyncio.sleep(0.1)
            if node.app.screen is dialog:
                await node.app.pop_screen()
        return job.result()
    finally:
        dialog.stopped = dialog.left_behind = True  # If the app is closing, the thread ends at its next report.
        job.cancel()
