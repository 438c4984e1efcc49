"""The rows of a table, drawn only as they come into view."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from rich.cells import cell_len
from rich.text import Text

from tui.kit.listing import Cells, Column, Listing
from tui.kit.look import MUTED

_GAP = 2
_NARROWEST_NAME = 5
_WIDEST_OUTCOME = 12


class GridRow(NamedTuple):
    names: Sequence[str]
    numbers: Sequence[str | Text] | None
    note: str = ""


class GridLayout(NamedTuple):
    names: Sequence[tuple[str, Sequence[str]]]
    """The heading of each column that names the rows, and all that may stand under it."""
    outcomes: Sequence[str]
    number_width: int = 5


class TableGrid(Listing):
    """The names give way so that the numbers stay in view. With many causes, the states are shown by number."""

    def __init__(self, *, empty: str = "", enter: str = "", id: str | None = None) -> None:
        super().__init__(empty=empty, enter=enter, id=id)
        self._plan = GridLayout((), ())
        self._count = 0
        self._source: Callable[[int], GridRow] = lambda _: GridRow((), None)
        self._numbered: list[Mapping[str, int]] = []

    def show_table(self, layout: GridLayout, count: int, source: Callable[[int], GridRow]) -> None:
        self._plan, self._count, self._source = layout, count, source
        self._fit()

    def on_resize(self) -> None:
        self._fit()

    def _fit(self) -> None:
        names, outcomes, least = self._plan
        widths = [max(map(cell_len, (heading, *labels))) for heading, labels in names]
        room = self.size.width - 1 - _GAP * (len(names) + len(outcomes) + 1)
        fair = (room - sum(min(width, _WIDEST_OUTCOME) for width in widths)) // max(len(outcomes), 1)
        numbers = [max(min(cell_len(outcome), max(fair, least), 2 * _WIDEST_OUTCOME), least) for outcome in outcomes]
        room -= sum(numbers)
        while widths and sum(widths) > room and max(widths) > _NARROWEST_NAME:
            widths[widths.index(max(widths))] -= 1
        columns = [Column(heading, width=width) for (heading, _), width in zip(names, widths, strict=True)]
        self._numbered = []
        if sum(widths) > room and len(names) > 2:
            self._numbered = [{label: at for at, label in enumerate(labels, 1)} for _, labels in names]
            width = sum(len(str(len(labels))) + 1 for _, labels in names)
            columns = [Column("States, by number", width=width)]
        columns += [Column(outcome, "right", width=width) for outcome, width in zip(outcomes, numbers, strict=True)]
        spare = self.size.width - 1 - sum((column.width or 0) + _GAP for column in columns) - _GAP
        self.set_columns(*columns, *([Column(width=spare)] if spare > 0 else []))
        self.show_virtual(self._count, self._line)

    def _line(self, index: int) -> Cells:
        names, numbers, note = self._source(index)
        if self._numbered:
            names = [" ".join(str(order[name]) for order, name in zip(self._numbered, names, strict=True))]
        return [*names, *(numbers or [Text("·", MUTED)] * len(self._plan.outcomes)), Text(note, MUTED)]
