"""How far the inputs for the modeller have come."""

from protocols.cooke.experts import finished, panel
from protocols.modelling.pairs import betrayal, chosen_pairs
from protocols.modelling.records import Inverted, Sampled
from protocols.numbers import counted
from protocols.steps import Mark, StepState
from protocols.study.study import Study


def steps(study: Study) -> dict[str, StepState]:
    return {"modelling": _state(study)}


def _state(study: Study) -> StepState:
    if not all(finished(study, expert) for expert in panel(study)) and betrayal(study):
        return StepState(Mark.ATTENTION, "pairs show seeds", "pair some seed questions too, under Dependence.")
    if sampled := study.get(Sampled):
        return StepState(Mark.DONE, f"{sampled.count:,} drawn")
    if study.get(Inverted):
        return StepState(Mark.DONE, "runs weighted")
    pairs = chosen_pairs(study)
    advice = "write samples if a model needs them, or go on to the report."
    return StepState(Mark.STARTED, counted(len(pairs), "pair"), advice) if pairs else StepState(advice=advice)
