from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from engine.errors import LimitError
from engine.modelling.copula import both_above, chance_from, correlation, pooled_chance, rank_correlation
from engine.modelling.dependence import feasible_range, join, missing_from_loops

FORK = {("X", "Y"): 0.8, ("X", "Z"): 0.8}
CLASH = FORK | {("Y", "Z"): 0.3}


@pytest.mark.parametrize(
    ("chance", "rho", "rank"),
    [
        (0.25, -0.707107, -0.690160),
        (0.5, 0, 0),
        (0.6, 0.309017, 0.296276),
        (0.7, 0.587785, 0.569705),
        (0.8, 0.809017, 0.795344),
        (0.9, 0.951057, 0.946458),
    ],
)
def test_a_chance_gives_its_correlations(chance, rho, rank):
    assert (correlation(chance), rank_correlation(chance)) == approx((rho, rank), abs=1e-6)
    assert chance_from(correlation(chance)) == approx(chance)


def test_two_answers_limit_the_third():
    assert feasible_range(FORK, ("Y", "Z")) == approx((0.6, 1), abs=1e-3)
    assert feasible_range(CLASH, ("Z", "Y"))[0] == approx(0.6, abs=1e-6)
    assert feasible_range(FORK, ("Z", "W")) == (0, 1)


def test_a_tree_is_completed_along_its_paths():
    dependence = join(FORK | {("V", "W"): 0.9})
    assert not dependence.contradictions
    assert dependence.among(["Y", "Z", "W", "unpaired"])[0] == approx([1, 0.6545, 0, 0], abs=1e-4)


def test_a_contradiction_is_repaired_only_on_request():
    stated = join(CLASH)
    assert stated.contradictions == (("X", "Y", "Z"),)
    assert np.linalg.eigvalsh(stated.matrix) == approx([-0.4752, 1.5878, 1.8874], abs=1e-4)
    repaired = join(CLASH, repair=True)
    assert repaired.matrix[np.triu_indices(3, 1)] == approx([0.5621, 0.5621, -0.3681], abs=1e-4)
    assert np.linalg.norm(repaired.matrix - stated.matrix) == approx(0.5834, abs=1e-4)
    assert [repaired.chance(pair) for pair in CLASH] == approx([0.69, 0.69, 0.38], abs=5e-3)


def test_a_repair_leaves_pairs_outside_the_loop_alone():
    repaired = join(CLASH | {("Z", "W"): 0.9}, repair=True)
    assert repaired.chance(("Z", "W")) == approx(0.9)
    assert np.linalg.eigvalsh(repaired.matrix)[0] > 0


def test_a_loop_with_unanswered_pairs_is_still_checked():
    # Angles between the normals add at most: three steps of 0.1 cannot span more than 0.3.
    path = {("A", "B"): 0.9, ("B", "C"): 0.9, ("C", "D"): 0.9}
    assert feasible_range(path, ("A", "D"))[0] == approx(0.7, abs=1e-5)
    assert not join(path | {("A", "D"): 0.71}).contradictions
    assert join(path | {("A", "D"): 0.69}).contradictions
    assert np.linalg.eigvalsh(join(path | {("A", "D"): 0.2}, repair=True).matrix)[0] > 0


def test_only_the_loop_needs_every_pair():
    pairs = [("A", "B"), ("B", "C"), ("C", "D"), ("D", "E")]
    assert missing_from_loops(pairs) == []
    assert missing_from_loops([*pairs, ("A", "D")]) == [("A", "C"), ("B", "D")]


def test_a_huge_open_loop_is_refused():
    with pytest.raises(LimitError):
        join({(str(n), str((n + 1) % 50)): 0.6 for n in range(50)})


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.permutations(list(combinations("ABCDE", 2))), st.lists(st.floats(0.02, 0.98), min_size=7, max_size=7))
def test_answers_inside_their_ranges_are_feasible_and_outside_are_not(pairs, places):
    chances = {}
    for pair, place in zip(pairs, places, strict=False):
        low, high = feasible_range(chances, pair)
        for outside in (low - 0.01, high + 0.01):
            if 0 < outside < 1:
                assert join(chances | {pair: outside}).contradictions
        chances[pair] = low + place * (high - low)
    dependence = join(chances)
    assert not dependence.contradictions
    assert np.linalg.eigvalsh(dependence.matrix)[0] > -1e-6
    assert [dependence.chance(pair) for pair in chances] == approx(list(chances.values()))


def cdfs(low, high, *answers):
    knots = np.unique([low, high, *np.ravel(answers)])
    return knots, np.array([np.interp(knots, [low, *answer, high], [0, 0.05, 0.5, 0.95, 1]) for answer in answers])


def test_chances_are_pooled_at_the_pooled_medians():
    joint = both_above(np.array([0.640625, 0.078125]), np.array([0.467857, 0.596429]), np.array([0.8, 0.6]))
    assert joint == approx([0.324309, 0.388277], abs=1e-6)
    x, y = cdfs(-0.6, 30.6, (2, 10, 18), (12, 20, 28)), cdfs(6.5, 48.5, (20, 30, 40), (10, 25, 45))
    pooled = pooled_chance([0.8, 0.6], np.array([3.0, 1.0]), x, y)
    assert (pooled, rank_correlation(pooled)) == approx((0.680602, 0.519586), abs=1e-6)
    assert pooled_chance([0.8, 0.6], np.array([1.0, 0.0]), x, y) == approx(0.8)
