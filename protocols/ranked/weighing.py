"""The second part of the ranked interview: the extreme scenarios, and the function that fits the answers."""

import functools
import itertools
from collections.abc import Generator, Sequence
from dataclasses import replace

import numpy as np

from engine.ranked.functions import most_likely
from engine.ranked.weights import Answers, Fit
from protocols.numbers import exact, rounded
from protocols.ranked.dialogue import Detail, Option, Step
from protocols.ranked.questions import EXTREMES, Questions
from protocols.ranked.records import Reply
from protocols.ranked.rulers import Scenario
from protocols.ranked.wording import FUNCTION_TITLES

_CHECKS = 3
_HEIGHTS = (0.2, 0.8, 0.5, 1.0, 0.35, 0.65, 0.0)


def extreme_scenarios(questions: Questions) -> list[Scenario]:
    """One parent at one end and the rest at the other. With two parents, the second set repeats the first."""
    alone = np.eye(len(questions.parents))
    if len(alone) == 1:
        return []
    return _unlike([Scenario.at(questions.parents, heights) for heights in (*(1 - alone), *alone)], [])


def check_scenarios(questions: Questions) -> list[Scenario]:
    """A few scenarios in the interior. They depend on no answer, so that a correction does not change them."""
    count = len(questions.parents)
    spread = [
        Scenario.at(questions.parents, [_HEIGHTS[(start + stride * parent) % len(_HEIGHTS)] for parent in range(count)])
        for start, stride in ((0, 1), (1, 3), (3, 6), (2, 4), (6, 2), (4, 5))
    ]
    return _unlike(spread, _asked_anyway(questions))[:_CHECKS] if count > 1 else []


def chosen_function(questions: Questions) -> Generator[Step, None, Fit]:
    scenarios = extreme_scenarios(questions)
    if not scenarios:
        return Fit("wmean", (1.0,), (), 0.0, fits=True)
    for number, scenario in enumerate(scenarios, 1):
        note = f"Scenario {number} of {len(scenarios)} with one cause pulling against the rest."
        yield questions.most_likely(scenario, EXTREMES, note)
    fits = _answers(questions, scenarios).fits()
    if deciding := _deciding_scenario(questions, [fit for fit in fits if fit.fits]):
        yield questions.most_likely(deciding, EXTREMES, "More than one rule fits so far. This tells them apart.")
    extra = [deciding] if deciding else []
    for scenario in check_scenarios(questions):
        if corrected(questions, scenario):
            yield _correction(questions, scenario)
            extra.append(scenario)
    answers = _answers(questions, scenarios + extra)
    fits = answers.fits() if extra else fits
    yield (step := _choice(questions, scenarios + extra, answers, fits))
    return fits[step.chosen]


def corrected(questions: Questions, scenario: Scenario) -> bool:
    answer = questions.answer(scenario)
    return answer is not None and questions.child.holds(answer)


def _correction(questions: Questions, scenario: Scenario) -> Step:
    """It comes before the choice of a rule, so that it can be changed when it is the reason that none fits."""
    step = questions.most_likely(scenario, EXTREMES, "You corrected this one. Empty it to withdraw the correction.")
    assert step.typed is not None
    withdrawn = step.typed.or_empty("Enter withdraws it.", lambda: questions.dialogue.record({step.key: None}))
    return replace(step, typed=withdrawn)


def _asked_anyway(questions: Questions) -> list[Scenario]:
    count = len(questions.child.marks)
    return [*(questions.level(mark / (count - 1)) for mark in range(count)), *extreme_scenarios(questions)]


def _unlike(scenarios: Sequence[Scenario], others: Sequence[Scenario]) -> list[Scenario]:
    taken = {scenario.values for scenario in others}
    return list({scenario.values: scenario for scenario in scenarios if scenario.values not in taken}.values())


def _answers(questions: Questions, scenarios: Sequence[Scenario]) -> Answers:
    heights = [questions.child.height(questions.answer(scenario) or 0.0) for scenario in scenarios]
    return Answers([scenario.heights for scenario in scenarios], heights, questions.child.tolerance)


def _deciding_scenario(questions: Questions, fitting: Sequence[Fit]) -> Scenario | None:
    """The scenario on which the functions that fit differ most, if an answer could tell them apart."""
    if len(fitting) < 2:
        return None
    count = len(questions.parents)
    patterns = itertools.islice(itertools.product((0.0, 0.5, 1.0), repeat=min(count, 4)), 81)
    candidates = [Scenario.at(questions.parents, (pattern * count)[:count]) for pattern in patterns]
    candidates = _unlike(candidates, [*_asked_anyway(questions), *check_scenarios(questions)])
    if not candidates:
        return None
    heights = np.array([scenario.heights for scenario in candidates]).T
    gaps = np.ptp([most_likely(fit.function, fit.weights, heights) for fit in fitting], axis=0).round(6)
    return candidates[int(gaps.argmax())] if gaps.max() > questions.child.tolerance else None


def _choice(questions: Questions, scenarios: Sequence[Scenario], answers: Answers, fits: Sequence[Fit]) -> Step:
    """It is answered already if a function fits. A choice by the expert holds for the answers that it was made on."""
    said = " ".join(exact(questions.answer(scenario) or 0.0) for scenario in scenarios)
    terms = f"{questions.terms}; answers {said}"
    prompt = (
        "The first rule fits your answers best. You may choose another."
        if fits[0].fits
        else "No rule fits all of your answers. Change an answer, or choose the rule that comes closest."
    )

    def option(fit: Fit) -> Option:
        title = FUNCTION_TITLES[fit.function]
        reply = Reply(asked=prompt, said=title, terms=terms, choice=fit.function)
        worst = max(_misses(questions, scenarios, fit), key=abs)
        unit = "states" if questions.in_states else questions.child.unit
        verdict = "fits" if fit.fits else f"misses by up to {rounded(abs(worst), 2)} {unit}".strip()
        return Option(
            f"{title}: {verdict}",
            lambda: questions.dialogue.record({"function": reply}),
            detail=functools.cache(lambda: _comparison(questions, scenarios, answers, fit)),
        )

    reply = questions.dialogue.reply("function", terms)
    chosen = next((place for place, fit in enumerate(fits) if reply and fit.function == reply.choice), 0)
    answer = FUNCTION_TITLES[fits[chosen].function] if reply or fits[0].fits else None
    revise = Option("Change an answer", goes_to=[questions.key(scenario) for scenario in scenarios])
    return Step("function", EXTREMES, "The rule", prompt, answer, options=[*map(option, fits), revise], chosen=chosen)


def _misses(questions: Questions, scenarios: Sequence[Scenario], fit: Fit) -> list[float]:
    return [
        questions.child.value(predicted) - (questions.answer(scenario) or 0.0)
        for scenario, predicted in zip(scenarios, fit.predicted, strict=True)
    ]


def _comparison(questions: Questions, scenarios: Sequence[Scenario], answers: Answers, fit: Fit) -> Detail:
    child, rows = questions.child, []
    alone = [None if fit.fits else answers.range_alone(fit.function, index) for index in range(len(scenarios))]
    for index, (scenario, miss) in enumerate(zip(scenarios, _misses(questions, scenarios, fit), strict=True)):
        said, predicted = questions.answer(scenario) or 0.0, fit.predicted[index]
        off = abs(predicted - answers.values[index]) > child.tolerance + 1e-9
        ends = alone[index] if any(alone) else answers.around(predicted) if off else None
        gives = child.number(said + miss)
        gap = float(gives) - said
        rows.append(
            (
                scenario.brief,
                exact(said),
                gives,
                f"{'+' if gap > 0 else ''}{rounded(gap)}",
                " to ".join(map(child.number, sorted(map(child.value, ends)))) if ends else "",
            )
        )
    remark = (
        "Changing any one answer to its range would do." if any(alone) else "All of these ranges would have to be met."
    )
    unit = questions.legend.partition("\n")[0] or (child.unit and f"In {child.unit}.")
    columns = (questions.heading, "You said", "Rule gives", "Miss", "Would fit")
    return Detail(columns, rows, " ".join(filter(None, (unit, "" if fit.fits else remark))))
