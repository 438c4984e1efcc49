"""Every place that the overview and the palette lead to. A screen is imported only when it is opened."""

import pkgutil
from typing import Any, NamedTuple

from textual.screen import Screen


class Place(NamedTuple):
    group: str
    step: str
    title: str
    screen: str

    def open(self) -> Screen[Any]:
        screen: Screen[Any] = pkgutil.resolve_name(f"tui.{self.screen}")()
        return screen


PLACES = {
    "case": Place("Prepare", "1", "Case structure", "setup.case:CaseScreen"),
    "targets": Place("Prepare", "2", "Target variables", "setup.targets:TargetsScreen"),
    "questions": Place("Prepare", "3", "Questions", "setup.questions:QuestionsScreen"),
    "seeds": Place("Prepare", "4", "Seed questions", "setup.seeds:SeedsScreen"),
    "pool": Place("Prepare", "5", "Expert pool", "setup.pool:PoolScreen"),
    "experts": Place("Prepare", "6", "Experts", "setup.experts:ExpertsScreen"),
    "format": Place("Prepare", "7", "Format", "setup.format:FormatScreen"),
    "protocol": Place("Prepare", "", "Printed protocol", "documents.protocol:ProtocolScreen"),
    "dry-run": Place("Prepare", "8", "Dry run", "setup.dry_run:DryRunScreen"),
    "training": Place("Prepare", "9", "Training", "setup.training:TrainingScreen"),
    "sessions": Place("Elicit", "10", "Sessions", "session.sessions:SessionsScreen"),
    "review": Place("Elicit", "", "Quick review", "session.quick_review:QuickReviewScreen"),
    "slips": Place("Elicit", "", "Unit slips", "field.slips:SlipsScreen"),
    "true-values": Place("Elicit", "", "True values", "setup.true_values:TrueValuesScreen"),
    "scores": Place("Analyse", "11", "Scores and pooling", "results.scores:ScoresScreen"),
    "trust": Place("Analyse", "12", "Robustness", "trust.home:TrustScreen"),
    "feedback": Place("Analyse", "13", "Feedback sheets", "documents.feedback:FeedbackScreen"),
    "modelling": Place("Analyse", "14", "Model inputs", "modelling.home:ModellingScreen"),
    "report": Place("Analyse", "15", "Report", "documents.report:ReportScreen"),
    "network": Place("Bayesian network", "", "Variables and links", "network.variables:NetworkScreen"),
    "delphi": Place("Bayesian network", "", "Delphi rounds", "delphi.home:DelphiScreen"),
    "tables": Place("Bayesian network", "", "Probability tables", "tables.home:TablesScreen"),
    "whatif": Place("Bayesian network", "", "What if", "whatif.whatif:WhatIfScreen"),
    "import": Place("Files", "", "Import", "files.importing:ImportScreen"),
    "export": Place("Files", "", "Export", "files.exporting:ExportScreen"),
    "field": Place("Files", "", "Packs and merging", "field.home:FieldScreen"),
    "check": Place("Files", "", "Check the study", "home.check:CheckScreen"),
}
