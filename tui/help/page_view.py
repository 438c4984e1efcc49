"""One page of the manual, scrolled by line, with links that Tab steps through."""

from dataclasses import dataclass
from typing import NamedTuple

from rich.text import Text
from textual import events
from textual.binding import Binding
from textual.geometry import Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip

from tui.help.lookup import mark
from tui.help.manual import Manual
from tui.help.typeset import Typeset, link_spans
from tui.kit.look import WARNING

_WIDEST_TEXT = 100


class Spot(NamedTuple):
    """A place in the manual that outlasts a change of width."""

    topic: str
    marked: tuple[str, ...] = ()
    """Words that were searched for."""
    lines_down: int | None = None
    """None is the heading or, if that leaves them out of sight, the marked words."""


class PageView(ScrollView, can_focus=True):
    ALLOW_SELECT = False
    DEFAULT_CSS = "PageView { overflow: hidden scroll; padding-left: 1; }"
    BINDINGS = [
        Binding("tab", "link(1)", "Link"),
        Binding("shift+tab", "link(-1)", show=False),
        Binding("enter", "follow", "Follow"),
        Binding("space", "page_down", show=False),
    ]

    @dataclass
    class Followed(Message):
        topic: str

    def __init__(self, manual: Manual, spot: Spot) -> None:
        super().__init__()
        self._manual, self._opened = manual, spot
        self._set = Typeset(manual, (), 0, self.app.console)
        self._link: int | None = None

    @property
    def spot(self) -> Spot:
        """Where the reader is now."""
        top = self.scroll_offset.y
        above = [(line, topic) for topic, line in self._set.anchors.items() if line <= top]
        return Spot(above[-1][1], self._opened.marked, top - above[-1][0]) if above else self._opened

    def show(self, spot: Spot) -> None:
        self._link = None
        self._lay_out(spot)

    def _lay_out(self, spot: Spot) -> None:
        self._opened = spot
        room = self.scrollable_content_region.size
        if not room.area:
            return
        page = self._manual.page(spot.topic.partition("#")[0])
        self._set = Typeset(self._manual, page, min(room.width - 1, _WIDEST_TEXT), self.app.console)
        top = self._set.anchors.get(spot.topic, 0)
        marked = [len(mark(line, spot.marked, f"reverse {WARNING}")) for line in self._set.lines]
        if spot.lines_down is not None:
            top += spot.lines_down
        else:
            end = min((line for line in self._set.anchors.values() if line > top), default=len(marked))
            best = max(range(top, end), key=marked.__getitem__)
            top = top if best < top + room.height else best - room.height // 2
        # The last heading too can come to the top.
        self.virtual_size = Size(room.width, max(len(self._set.lines), top + room.height))
        self.scroll_to(y=top, animate=False, immediate=True, force=True)
        self.refresh()
        self.refresh_bindings()

    def on_resize(self) -> None:
        self._lay_out(self.spot)

    def render_line(self, y: int) -> Strip:
        at = y + self.scroll_offset.y
        line = self._set.lines[at].copy() if at < len(self._set.lines) else Text()
        for start, end in link_spans(line, self._link) if self._link is not None else ():
            line.stylize("bold reverse", start, end)
        strip = Strip(line.render(self.app.console)).apply_style(self.rich_style)
        return strip.crop_extend(0, self.size.width, self.rich_style)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        offered = {"link": bool(self._set.links), "follow": self._link is not None}
        return offered.get(action, action not in ("scroll_left", "scroll_right"))

    def action_link(self, by: int) -> None:
        """Step to the next link or, if the reader has scrolled away from the last, to the first in sight."""
        lines = [self._set.line_of_link(link) for link in range(len(self._set.links))]
        top, height = self.scroll_offset.y, self.size.height
        if self._link is not None and top <= lines[self._link] < top + height:
            self._link = (self._link + by) % len(lines)
        else:
            self._link = next((link for link, line in enumerate(lines) if line >= top), 0)
        if not top <= lines[self._link] < top + height:
            self.scroll_to(y=lines[self._link] - height // 2, animate=False, immediate=True)
        self.refresh()
        self.refresh_bindings()

    def action_follow(self) -> None:
        if self._link is not None:
            self.post_message(self.Followed(self._set.links[self._link]))

    def on_click(self, event: events.Click) -> None:
        if "link" in event.style.meta:
            self.post_message(self.Followed(self._set.links[event.style.meta["link"]]))
