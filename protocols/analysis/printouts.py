"""What the commands print: the conclusion first, and then the tables behind it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from protocols.analysis import tables
from protocols.analysis.analysis import Analysis
from protocols.analysis.choices import describe
from protocols.analysis.trust import LOSSES, Losses, disagreements, discrepancy_verdict, robustness_verdict
from protocols.analysis.validation import (
    Validation,
    cross_validation_method,
    cross_validation_verdict,
    random_expert_verdict,
)
from protocols.analysis.verdict import habit, panel_verdict, verdict
from protocols.analysis.wording import maker_name, score
from protocols.numbers import exact

_MOST_LOSSES = 100


class Table(NamedTuple):
    headings: Sequence[str]
    rows: Sequence[Sequence[str]]
    left: int = 1
    """How many columns hold words, and are aligned to the left."""


Printout = Iterator[str | Table]


def scores(analysis: Analysis) -> Printout:
    yield "\n".join(filter(None, [*verdict(analysis), panel_verdict(analysis)]))
    found, weights = analysis.scores, tables.expert_weights(analysis)
    yield Table(
        ("Decision maker", *tables.SCORE_HEADINGS, "Information, all", "Cut-off"),
        [
            (
                tables.maker_label(analysis, name) + " (in use)" * (name == analysis.chosen_name),
                *tables.maker_scores(analysis, name),
                score(maker.information_all),
                score(maker.alpha) if maker.alpha else "",
            )
            for name, maker in analysis.makers.items()
        ],
    )
    yield Table(
        ("Expert", "Habits", *tables.SCORE_HEADINGS, "Weight", "Seeds"),
        [
            (
                analysis.expert_id(key),
                habit(analysis.diagnosis(expert)),
                *tables.expert_scores(analysis, expert),
                weights[expert],
                str(found.seeds_answered[expert]),
            )
            for expert, key in enumerate(analysis.experts)
        ],
        left=2,
    )
    levels = tables.all_levels(analysis)
    yield f"Pooled answers, with {maker_name(analysis.chosen_name, analysis.chosen.alpha)}:"
    yield Table(
        ("Question", "Unit", *tables.level_headings(levels), "True value"),
        [
            (
                question.id,
                question.unit,
                *tables.pooled_cells(analysis, item, levels),
                _exact(analysis.true_value(item)),
            )
            for item, question in enumerate(analysis.questions)
        ],
        left=2,
    )
    yield f"Settings: {describe(analysis.settings)}."


def discrepancy(analysis: Analysis) -> Printout:
    found, ids = analysis.discrepancy, [analysis.expert_id(key) for key in analysis.experts]
    yield discrepancy_verdict(analysis)
    rows = zip(ids, map(score, found.seeds), map(score, found.all), strict=True)
    yield Table(("Expert", "On the seeds", "On all questions"), list(rows))
    largest = [
        (
            analysis.questions[each.item].id,
            ids[each.expert],
            " / ".join(map(_exact, analysis.answer(each.expert, each.item) or ())),
            score(each.distance),
        )
        for each in disagreements(analysis, 10)
    ]
    if largest:
        yield "The largest single disagreements with the pool:"
        yield Table(("Question", "Expert", "Answer", "Distance"), largest, left=3)


def robustness(found: Losses) -> Printout:
    analysis = found.analysis
    yield "\n".join(robustness_verdict(found))
    for loss in LOSSES:
        if order := found.worst_first(loss):
            shown = order[:_MOST_LOSSES]
            rows = [(tables.loss_name(found, loss, row), *tables.loss_cells(found, loss, row)) for row in shown]
            yield Table(("Without", *tables.LOSS_HEADINGS), rows)
            if len(order) > len(shown):
                yield f"These are the largest {len(shown)} of {len(order):,} losses of {loss}; --json gives them all."
    if targets := analysis.targets:
        levels = tables.all_levels(analysis)
        yield "How low and how high the targets' quantiles go:"
        rows = [(analysis.questions[item].id, *tables.spread_cells(found, item, levels)) for item in targets]
        yield Table(("Target", *tables.level_headings(levels)), rows)
    yield f"Settings: {describe(analysis.settings)}."


def validation(found: Validation) -> Printout:
    yield "\n".join([*cross_validation_verdict(found.cross), cross_validation_method(found.cross)])
    yield Table(tables.SIZE_HEADINGS, [tables.size_cells(size) for size in found.cross.sizes], left=0)
    yield "\n".join(random_expert_verdict(found.random_experts))
    rows = [tables.statistic_cells(statistic) for statistic in found.random_experts.statistics]
    yield Table(tables.STATISTIC_HEADINGS, rows, left=2)


def _exact(value: float | None) -> str:
    return "" if value is None else exact(value)
