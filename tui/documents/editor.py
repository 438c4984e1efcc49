"""Writing one of the analyst's own parts of the report."""

from textual.app import ComposeResult
from textual.binding import Binding

from protocols.documents.texts import PARTS, keep_draft_text, report_text, set_report_text
from tui.kit.inputs import TextInput
from tui.kit.page import Page
from tui.kit.text import Prose


class TextEditor(Page):
    HELP = "documents#your-own-text"
    DEFAULT_CSS = "TextEditor TextInput { height: 1fr; max-width: 110; }"
    BINDINGS = [Binding("escape,ctrl+s", "back", "Save and go back", priority=True)]

    def __init__(self, part: str) -> None:
        super().__init__()
        self._part = part
        self.title = f"Report · {PARTS[part].title}"
        self._closed_for_typing = False

    def body(self) -> ComposeResult:
        yield Prose(PARTS[self._part].prompt, classes="lead")
        yield TextInput(report_text(self.study, self._part))

    def on_mount(self) -> None:
        self.hint("An empty line starts a new paragraph. Call the experts by their public numbers.")

    def keep_draft(self) -> None:
        if not self._closed_for_typing:
            keep_draft_text(self.study, self._part, self.query_one(TextInput).text)

    def action_back(self) -> None:
        set_report_text(self.study, self._part, self.query_one(TextInput).text)
        self._closed_for_typing = True
        super().action_back()
