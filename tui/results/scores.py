"""The results screen."""

from protocols.analysis.analysis import Analysis
from protocols.analysis.notes import notes
from tui.kit.tabs import tab_keys
from tui.results.by_expert import ByExpert
from tui.results.by_question import ByQuestion
from tui.results.cdfs import Cdfs
from tui.results.cut_off import CutOff
from tui.results.notes import Notes
from tui.results.page import AnalysisPage
from tui.results.pooled import Pooled
from tui.results.score_table import ScoreTable
from tui.results.view import View


class ScoresScreen(AnalysisPage):
    TITLE = "Scores and pooling"
    HELP = "results#scores"
    VIEWS = (ScoreTable, Pooled, ByQuestion, ByExpert, Cdfs, CutOff, Notes)
    BINDINGS = tab_keys(view.NAME for view in VIEWS)

    def tab_name(self, view: type[View], analysis: Analysis | None) -> str:
        count = len(notes(analysis)) if view is Notes and analysis else 0
        return f"{view.NAME} ({count})" if count else view.NAME
