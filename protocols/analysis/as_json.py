"""The results as the objects that `--json` prints. What is undefined is NaN here, and null once encoded."""

from typing import Any

from engine.classical.robustness import Loss
from engine.classical.scoring import DecisionMaker
from protocols.analysis.analysis import Analysis
from protocols.analysis.trust import Losses, disagreements, discrepancy_verdict, robustness_verdict
from protocols.analysis.validation import Validation, cross_validation_verdict, random_expert_verdict
from protocols.analysis.verdict import habit, verdict

Json = dict[str, Any]


def scores_json(analysis: Analysis) -> Json:
    scores, levels = analysis.scores, [list(question.levels) for question in analysis.questions]
    makers: Json = dict.fromkeys(("equal", "global", "global_opt", "item", "item_opt"))
    return {
        "quantiles": analysis.panel.seed_levels.tolist() or levels[0],
        **({"item_quantiles": levels} if any(own != levels[0] for own in levels) else {}),
        "items": [question.id for question in analysis.questions],
        "experts": [
            {
                "id": analysis.expert_id(key),
                "calibration": float(scores.calibration[expert]),
                "information_seeds": float(scores.information_seeds[expert]),
                "information_all": float(scores.information_all[expert]),
                "seeds_answered": int(scores.seeds_answered[expert]),
                "combined": float(scores.combined[expert]),
                "bin_counts": scores.counts[expert].tolist(),
                "diagnosis": habit(analysis.diagnosis(expert)),
            }
            for expert, key in enumerate(analysis.experts)
        ],
        "decision_makers": makers | {name: _maker(analysis, maker) for name, maker in analysis.makers.items()},
        "chosen": analysis.chosen_name,
        "effective_seeds": scores.effective_seeds,
        "verdict": verdict(analysis),
    }


def _maker(analysis: Analysis, maker: DecisionMaker) -> Json:
    rows = zip(maker.quantiles.tolist(), analysis.questions, strict=True)
    return {
        "alpha": maker.alpha,
        "calibration": maker.calibration,
        "information_seeds": maker.information_seeds,
        "information_all": maker.information_all,
        "combined": maker.combined,
        **({} if maker.weights is None else {"weights": maker.weights.tolist()}),
        "quantiles": [row[: len(question.levels)] for row, question in rows],
    }


def discrepancy_json(analysis: Analysis) -> Json:
    found, ids = analysis.discrepancy, [analysis.expert_id(key) for key in analysis.experts]
    rows = zip(ids, found.seeds.tolist(), found.all.tolist(), strict=True)
    return {
        "experts": [{"id": name, "seeds": on_seeds, "all": on_all} for name, on_seeds, on_all in rows],
        "mean": found.mean,
        "largest": [
            {"expert": ids[each.expert], "item": analysis.questions[each.item].id, "distance": each.distance}
            for each in disagreements(analysis)
        ],
        "verdict": [discrepancy_verdict(analysis)],
    }


def robustness_json(found: Losses) -> Json:
    return {
        "robustness_items": _rows(found, "seeds"),
        "robustness_experts": _rows(found, "experts"),
        "targets": [_movement(found, item) for item in found.analysis.targets],
        "decision_maker": found.analysis.chosen_name,
        "mean_discrepancy": found.yardstick,
        "robust": found.robust,
        "verdict": robustness_verdict(found),
    }


def _rows(found: Losses, loss: Loss) -> list[Json]:
    fields = ("calibration", "information_seeds", "information_all", "to_original", "alpha")
    columns = zip(*(getattr(found.of(loss), field).tolist() for field in fields), strict=True)
    return [
        {"left_out": found.names(loss, row), **dict(zip(fields, values, strict=True))}
        for row, values in enumerate(columns)
    ]


def _movement(found: Losses, item: int) -> Json:
    question = found.analysis.questions[item]
    levels = slice(len(question.levels))
    return {
        "id": question.id,
        "quantiles": found.analysis.chosen.quantiles[item, levels].tolist(),
        **{
            name: {"lowest": each.lowest[item, levels].tolist(), "highest": each.highest[item, levels].tolist()}
            for name, each in (("without_items", found.seeds), ("without_experts", found.experts))
        },
    }


def validation_json(found: Validation) -> Json:
    cross, test = found.cross, found.random_experts
    return {
        "sizes": [{**vars(size), "ratio": size.ratio} for size in cross.sizes],
        "headline_ratio": cross.headline.ratio,
        "overall_ratio": cross.overall_ratio,
        "weights": cross.rule.weights,
        "alpha": cross.rule.alpha,
        "seed": cross.seed,
        "random_expert_p": test.headline.p,
        "random_expert_statistics": [
            {"score": each.score, "summary": each.summary, "observed": each.observed, "p": each.p}
            for each in test.statistics
        ],
        "verdict": [*cross_validation_verdict(cross), *random_expert_verdict(test)],
    }
