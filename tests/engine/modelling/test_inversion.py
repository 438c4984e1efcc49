import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from scipy.optimize import linprog

from engine.modelling.inversion import Cells, EmptyIntervals, intervals_of, invert, ipf, parfum
from engine.modelling.weighted import resample, summarise
from engine.progress import Cancelled

USUAL = np.array([0.05, 0.45, 0.45, 0.05])
LEVELS = [0.05, 0.5, 0.95]


def problem(rows, *targets):
    return list(np.array(rows, dtype=np.uint8).T), [np.array(target) for target in targets]


FEASIBLE = problem([(0, 0), (0, 0), (0, 1), (1, 0), (1, 1)], (0.5, 0.5), (0.3, 0.7))
INFEASIBLE = problem([(0, 0), (0, 1), (1, 1)], (0.3, 0.7), (0.6, 0.4))


def test_ipf_solves_the_feasible_example():
    cells = Cells(*FEASIBLE)
    assert cells.per_run(ipf(cells, sweeps=1)[0]) == approx([0.0857, 0.0857, 0.28, 0.1286, 0.42], abs=1e-4)
    result = invert(*FEASIBLE)
    assert (result.method, result.converged, result.infeasible, result.cells) == ("ipf", True, False, 4)
    assert result.weights == approx([0.0929, 0.0929, 0.3141, 0.1141, 0.3859], abs=1e-4)
    assert result.effective_size == approx(3.599, abs=1e-3)


def test_parfum_finds_another_solution():
    cells = Cells(*FEASIBLE)
    assert cells.per_run(parfum(cells, steps=1)[0]) == approx([0.1333, 0.1333, 0.2583, 0.175, 0.3], abs=1e-4)
    assert cells.per_run(parfum(cells)[0]) == approx([0.0895, 0.0895, 0.3211, 0.1211, 0.3789], abs=1e-4)


def test_the_infeasible_example_gives_a_compromise_and_says_so():
    assert parfum(Cells(*INFEASIBLE), steps=1)[0] == approx([0.375, 0.175, 0.45])
    result = invert(*INFEASIBLE)
    assert (result.method, result.converged, result.infeasible) == ("parfum", False, True)
    assert result.weights == approx([0.45, 0, 0.55], abs=1e-6)
    assert result.information == approx(0.092402, abs=1e-6)


def test_a_solution_that_ipf_only_creeps_towards_is_not_called_infeasible():
    result = invert(*problem([(0, 0), (0, 1), (1, 1)], (0.5, 0.5), (0.5, 0.5)))
    assert (result.method, result.infeasible) == ("parfum", False)
    assert result.miss < 1e-3


def test_a_value_on_a_quantile_is_in_the_lower_interval():
    assert intervals_of(np.array([0.5, 1, 1.5, 3, 4]), [1, 2, 3]).tolist() == [0, 0, 1, 2, 3]


def test_empty_intervals_are_named():
    with pytest.raises(EmptyIntervals) as caught:
        invert(*problem([(0, 0), (1, 1), (2, 1), (3, 2)], USUAL, USUAL))
    assert caught.value.places == [(1, 3)]


def test_a_known_distribution_of_parameters_is_recovered():
    random = np.random.default_rng(1)
    slopes = np.linspace(-2, 2, 9)
    levels = [0.01, 0.05, 0.25, 0.5, 0.75, 0.95, 0.99]
    a, b = random.multivariate_normal([1, 2], [[0.04, 0.03], [0.03, 0.09]], 200_000).T
    runs = random.uniform([0.2, 0.8], [1.8, 3.2], (30_000, 2)).T
    intervals = [intervals_of(runs[0] + s * runs[1], np.quantile(a + s * b, levels)) for s in slopes]
    result = invert(intervals, [np.diff([0, *levels, 1])] * len(slopes))
    summary = summarise(list(runs), result.weights, LEVELS)
    assert result.converged
    assert summary.after == approx(np.quantile([a, b], LEVELS, axis=1).T, abs=0.02)
    assert summary.before[0] == approx([0.28, 1, 1.72], abs=0.02)
    assert summary.rank_correlations[0, 1] == approx(0.483, abs=0.03)


def test_many_outputs_do_not_overflow_the_cell_numbers():
    intervals = list(np.random.default_rng(2).choice(4, (40, 3000), p=USUAL).astype(np.uint8))
    result = invert(intervals, [USUAL] * 40)
    assert result.cells == 3000
    assert [np.bincount(column, result.weights) for column in intervals] == approx(np.tile(USUAL, (40, 1)), abs=1e-6)


@settings(max_examples=15, deadline=None, derandomize=True)
@given(st.integers(0, 10_000))
def test_the_verdict_agrees_with_a_linear_programme(seed):
    random = np.random.default_rng(seed)
    intervals = [random.permutation(np.arange(14) % 3).astype(np.uint8) for _ in range(3)]
    targets = list(random.dirichlet([3, 3, 3], 3))
    sums = [column == interval for column in intervals for interval in range(3)]
    solvable = linprog(np.zeros(14), A_eq=np.array(sums, dtype=float), b_eq=np.concatenate(targets)).success
    result = invert(intervals, targets)
    assert (result.converged, result.infeasible) == (solvable, not solvable)


def test_it_can_be_cancelled():
    def stop(done, total):
        raise Cancelled

    with pytest.raises(Cancelled):
        invert(*FEASIBLE, stop)


def test_a_resample_follows_the_weights():
    rows = resample(np.array([0.25, 0, 0.7, 0.05]), 1000, seed=3)
    assert np.bincount(rows) == approx([250, 0, 700, 50], abs=1)
    assert (np.diff(rows) < 0).any()
