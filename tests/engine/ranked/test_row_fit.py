import numpy as np
import pytest

from engine.ranked.parameters import FUNCTIONS
from engine.ranked.row_fit import falling_parents, fit_noisy_max, fit_ranked
from engine.ranked.table import RankedTable
from engine.tables.noisy_max import NoisyMax

STATES = np.array([(0, 4, 2), (4, 0, 2), (4, 4, 0), (0, 0, 0), (4, 4, 2), (0, 0, 2), (2, 1, 1), (0, 4, 0), (4, 0, 0)])


@pytest.mark.parametrize("function", FUNCTIONS)
def test_a_few_rows_give_back_the_whole_table(function):
    weights = (3, 1) if function == "mixminmax" else (6, 3, 1.5)
    hidden = RankedTable((5, 5, 3, 5), function, weights, 0.008, reversed_parents=[1])
    rows = hidden.rows(STATES)
    assert falling_parents(hidden.shape, STATES, rows) == [1]
    best = min((fit_ranked(f, hidden.shape, STATES, rows, [1]) for f in FUNCTIONS), key=lambda fit: fit.mean_error)
    assert best.table.function == function
    assert np.abs(best.table.expand() - hidden.expand()).max() < 2e-3


def test_the_error_is_that_of_the_proposed_table():
    rows = np.random.default_rng(0).dirichlet(np.ones(5), len(STATES))
    fit = fit_ranked("wmean", (5, 5, 3, 5), STATES, rows)
    assert fit.largest_error == pytest.approx(np.abs(fit.table.rows(STATES) - rows).max())
    assert fit.mean_error > 0.1


def test_noisy_max_is_recovered():
    links = [[[1, 0, 0], [0.5, 0.4, 0.1], [0.1, 0.3, 0.6]], [[0.6, 0.3, 0.1], [1, 0, 0]]]
    hidden = NoisyMax(links, [0.9, 0.08, 0.02])
    states = np.array([(0, 1), (1, 1), (2, 0), (1, 0)])
    fit = fit_noisy_max(hidden.shape, states, hidden.rows(states), [1])
    assert np.abs(fit.table.expand() - hidden.expand()).max() < 1e-3
