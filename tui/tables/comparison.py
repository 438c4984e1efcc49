"""An expert's closed table beside the rest of the panel, without names."""

from textual.app import ComposeResult
from textual.binding import Binding

from protocols.tables.expert_table import ExpertTable
from protocols.tables.panel import Comparison
from tui.kit.listing import Column, Listing
from tui.kit.page import ExpertPage
from tui.kit.text import Picture, Prose
from tui.tables.row_bars import rows_side_by_side


class ComparisonScreen(ExpertPage):
    """Dismissed with the row that the expert wants to revise, or with None."""

    TITLE = "You and the panel"
    HELP = "consistency#comparing-with-the-panel"
    BINDINGS = [Binding("r", "revise", "Revise")]

    def __init__(self, table: ExpertTable, comparison: Comparison) -> None:
        super().__init__(table.expert)
        self._table, self._comparison = table, comparison
        self._order = comparison.own.furthest_first()

    def body(self) -> ComposeResult:
        yield Prose(" ".join(self._comparison.sentences), classes="lead")
        yield Listing(Column("Points apart", "right"), Column("Row, furthest first", flex=True), enter="Finish")
        yield Picture(classes="gap")

    def refresh_page(self) -> None:
        self.query_one(Listing).show_virtual(len(self._order), self._line)
        self.hint("You need not agree. A row changed from now on is marked as after feedback.")

    def _place(self, line: int) -> tuple[int, ...]:
        return tuple(self._comparison.places[self._order[line]].tolist())

    def _line(self, line: int) -> list[str]:
        words = self._table.network.describe_row(self._table.variable.id, self._place(line))
        return [f"{100 * self._comparison.own.distance[self._order[line]]:.0f}", words or self._table.variable.label]

    def on_listing_highlighted(self, event: Listing.Highlighted) -> None:
        own, at = self._comparison.own, self._order[event.key]
        rows = {"You": own.rows[at].tolist(), "The others, on average": own.others[at].tolist()}
        self.query_one("#body > Picture", Picture).show(
            lambda width: rows_side_by_side(self._table.outcomes, rows, width)
        )

    def on_listing_selected(self) -> None:
        self.leave()

    def action_revise(self) -> None:
        self.dismiss(self._place(self.query_one(Listing).cursor))
