import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.errors import LimitError
from engine.tables.noisy_max import LeakMisfit, NoisyMax, compound_from_net, net_from_compound, with_ignorable_states
from engine.tables.table import FullTable, combinations, pool
from tests.network_support import enumerated_row, random_noisy_max, random_rows

LEAK = (0.9, 0.08, 0.02)
WORKED = NoisyMax([[(1, 0, 0), (0.5, 0.4, 0.1), (0.1, 0.3, 0.6)], [(1, 0, 0), (0.6, 0.3, 0.1)]], LEAK)
generators = st.integers(0, 2**32).map(np.random.default_rng)
shapes = st.lists(st.integers(2, 4), min_size=1, max_size=4)


def test_worked_example():
    assert WORKED.row((0, 0)) == pytest.approx(LEAK)
    assert WORKED.row((1, 0)) == pytest.approx((0.45, 0.432, 0.118))
    assert WORKED.row((1, 1)) == pytest.approx((0.27, 0.5238, 0.2062))
    assert WORKED.row((2, 1)) == pytest.approx((0.054, 0.2988, 0.6472))


@given(generators, shapes)
def test_rows_and_whole_table_equal_enumeration(rng, shape):
    table = random_noisy_max(rng, shape, ignorable=False)
    expected = [enumerated_row(table.links, table.leak, at) for at in itertools.product(*map(range, shape[:-1]))]
    assert np.allclose(table.block(0, 10**6), expected, atol=1e-14)
    assert np.allclose(table.expand().reshape(-1, shape[-1]), expected, atol=1e-14)
    assert table.expand().min() >= 0


@given(generators, st.integers(2, 5))
def test_compound_answers_convert_back(rng, levels):
    net, leak = random_rows(rng, (levels,), 0.3), random_rows(rng, (levels,))
    assert net_from_compound(compound_from_net(net, leak), leak) == pytest.approx(net, abs=1e-9)


@pytest.mark.parametrize(("compound", "leak"), [((0.95, 0.04, 0.01), LEAK), ((0, 0.5, 0.5), (0, 0.9, 0.1))])
def test_an_answer_that_does_not_fit_the_leak_is_reported(compound, leak):
    with pytest.raises(LeakMisfit, match="do not fit"):
        net_from_compound(compound, leak)


def test_the_weakest_effect_moves_into_the_leak():
    table = NoisyMax([[(0.5, 0.3, 0.2), (0.9, 0.1, 0)]], LEAK)
    moved = with_ignorable_states(table)
    assert moved.links[0][1].tolist() == [1, 0, 0]
    assert np.allclose(moved.expand(), table.expand())
    assert with_ignorable_states(NoisyMax([[(0.5, 0.5, 0), (0.9, 0, 0.1)]], LEAK)) is None


def test_any_row_of_a_table_too_large_to_expand():
    table = random_noisy_max(np.random.default_rng(1), [5] * 41)
    last = table.block(table.row_count - 2, table.row_count + 5)
    assert last.tolist() == [table.row([4] * 39 + [3]).tolist(), table.row([4] * 40).tolist()]
    with pytest.raises(LimitError, match="50,000,000"):
        table.expand()


def test_rows_are_numbered_with_the_last_parent_fastest():
    assert combinations((2, 3), 2, 5).tolist() == [[0, 2], [1, 0], [1, 1]]


def test_a_pool_averages_each_row_over_those_who_gave_it():
    one = FullTable.from_rows((3, 2), {(0,): (1, 0), (1,): (0.5, 0.5)})
    other = FullTable.from_rows((3, 2), {(0,): (0, 1)})
    pooled = pool([one, other, FullTable(np.full((3, 2), 0.5))], [1, 3, 0])
    expected = [[0.25, 0.75], [0.5, 0.5], [np.nan, np.nan]]
    np.testing.assert_allclose(pooled.expand(), expected)
    np.testing.assert_allclose(pooled.block(0, 3), expected)
    assert pooled.missing_rows == 1
