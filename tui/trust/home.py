"""The screen that says how far the result can be trusted."""

from tui.kit.tabs import tab_keys
from tui.results.page import AnalysisPage
from tui.trust.diagnosis import Habits
from tui.trust.discrepancy import Discrepancies
from tui.trust.frozen import Frozen
from tui.trust.luck import Luck
from tui.trust.robustness import Robust
from tui.trust.validation import CrossValidated


class TrustScreen(AnalysisPage):
    TITLE = "Robustness"
    HELP = "trust#robustness"
    VIEWS = (Robust, Discrepancies, CrossValidated, Luck, Habits, Frozen)
    BINDINGS = tab_keys(view.NAME for view in VIEWS)
