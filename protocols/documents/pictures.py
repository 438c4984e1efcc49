"""An analysis's answers to one question, as charts."""

from collections.abc import Mapping, Sequence

import numpy as np

from engine.classical.panel import Floats
from protocols.analysis.analysis import Analysis
from protocols.cooke.records import Question
from protocols.documents.charts import Curve, Curves, Interval, Intervals, Role

POOLED = "Pooled answer"
EQUAL = "Equal weights"


def pools_shown(analysis: Analysis) -> dict[str, tuple[str, Role]]:
    """By the decision maker's name: equal weights for comparison, then the one in use."""
    return {"equal": (EQUAL, "alternative"), analysis.chosen_name: (POOLED, "pool")}


def answer_row(label: str, question: Question, values: Sequence[float | None] | None, role: Role) -> Interval:
    """As much of an answer as the question's scale can show."""
    shown = sorted(
        (value, level)
        for value, level in zip(values or (), question.levels, strict=False)
        if value is not None and (value > 0 or question.scale != "log")
    )
    return Interval(label, [value for value, _ in shown], [level for _, level in shown], role)


def pool_rows(analysis: Analysis, item: int) -> dict[str, Interval]:
    question = analysis.questions[item]
    return {
        name: answer_row(label, question, analysis.pooled(item, analysis.makers[name]), role)
        for name, (label, role) in pools_shown(analysis).items()
    }


def intervals(question: Question, rows: Sequence[Interval], true_value: float | None) -> Intervals:
    log = question.scale == "log"
    return Intervals(rows, question.unit, log, None if true_value is None or (log and true_value <= 0) else true_value)


def distributions(analysis: Analysis, item: int, question: Question, experts: Mapping[int, str]) -> Curves:
    """The experts' CDFs and the whole mixtures, cut at the question's bounds."""
    lower, upper = analysis.scores.ranges[item]
    levels = np.array([0, *question.levels, 1])
    curves = [
        _cut("Experts", np.array([lower, *answer, upper]), levels, "expert", question)
        for expert in experts
        if analysis.scores.answered[item, expert] and (answer := analysis.answer(expert, item))
    ]
    cdfs = analysis.cdfs(item)
    for name, (label, role) in pools_shown(analysis).items():
        mixture = cdfs.mixture(analysis.makers[name].item_weights[item])
        if not np.isnan(mixture).any():
            curves.append(_cut(label, cdfs.values, mixture, role, question))
    return Curves(curves, question.unit, "Chance that the value is lower", question.scale == "log")


def _cut(label: str, values: Floats, chances: Floats, role: Role, question: Question) -> Curve:
    if question.lower is None and question.upper is None:
        return Curve(label, values.tolist(), chances.tolist(), role)
    inside = np.clip(values, question.lower, question.upper)
    at, knots = (np.log(inside), np.log(values)) if question.scale == "log" else (inside, values)
    return Curve(label, inside.tolist(), np.interp(at, knots, chances).tolist(), role)
