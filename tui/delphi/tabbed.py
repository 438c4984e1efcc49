"""A page of numbered views that share one pane of details."""

from collections.abc import Sequence

from rich.style import Style
from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widget import Widget

from tui.kit.look import ACCENT, MUTED
from tui.kit.page import Page
from tui.kit.text import Pane, Picture, Prose


def tab_keys(names: Sequence[str]) -> list[BindingType]:
    return [Binding(str(at), f"view({name!r})", f"Show: {name}", show=False) for at, name in enumerate(names, 1)]


class TabbedPage(Page):
    """Write `fill_view` and `describe`. Only the view that is showing is filled."""

    DEFAULT_CSS = """
    TabbedPage #summary { text-style: bold; margin-bottom: 1; }
    TabbedPage Pane { height: 30%; min-height: 4; }
    """

    def __init__(self, views: dict[str, Widget]) -> None:
        super().__init__()
        self.views, self.view = views, next(iter(views))
        self.summary, self.details = Prose(id="summary"), Pane()
        self._tabs = Picture(self._draw_tabs)

    def body(self) -> ComposeResult:
        yield self._tabs
        yield self.summary
        for name, widget in self.views.items():
            widget.display = name == self.view
            yield widget
        yield self.details

    def fill_view(self) -> None:
        raise NotImplementedError

    def describe(self) -> Text:
        """The details of what the cursor is on."""
        raise NotImplementedError

    def refresh_page(self) -> None:
        self.fill_view()
        self.show_details()

    def show_details(self) -> None:
        self.details.show(self.describe())

    def on_listing_highlighted(self) -> None:
        self.show_details()

    def on_matrix_moved(self) -> None:
        self.show_details()

    def on_click(self, event: events.Click) -> None:
        if "tab" in event.style.meta:
            self.action_view(event.style.meta["tab"])

    def action_view(self, name: str) -> None:
        self.view = name
        for other, widget in self.views.items():
            widget.display = other == name
        self.set_focus(self.views[name])
        self._tabs.refresh()
        self.refresh_page()
        self.refresh_bindings()

    def _draw_tabs(self, width: int) -> Text:
        tabs = [Text.assemble((f"{at} ", ACCENT), name, "  ") for at, name in enumerate(self.views, 1)]
        rule = Text("─" * width, MUTED)
        for at, (name, tab) in enumerate(zip(self.views, tabs, strict=True)):
            tab.stylize(Style(bold=name == self.view, meta={"tab": name}))
            if name == self.view:
                start = sum(map(len, tabs[:at]))
                rule = Text.assemble(rule[:start], ("━" * (len(tab) - 2), ACCENT), rule[start + len(tab) - 2 :])
        return Text.assemble(*tabs, "\n", rule)
