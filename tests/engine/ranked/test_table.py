import itertools
import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.errors import FractileError, LimitError
from engine.ranked.parameters import FUNCTIONS
from engine.ranked.table import Conversion, RankedTable
from tests.engine.ranked.brute_force import brute_force_row


@pytest.mark.parametrize(
    ("function", "weights", "sample_size", "row"),
    [
        ("wmean", (3, 2, 1), 5, [0.063399, 0.556079, 0.364249, 0.016241, 0.000032]),
        ("wmin", (3, 2, 1), 5, [0.102118, 0.603564, 0.285228, 0.009077, 0.000012]),
        ("wmax", (3, 2, 1), 5, [0.002381, 0.161920, 0.642765, 0.189744, 0.003189]),
        ("mixminmax", (3, 1), 5, [0.190346, 0.616483, 0.189103, 0.004064, 0.000003]),
        ("wmean", (3, 2, 1), 1, [0.047673, 0.582840, 0.359670, 0.009809, 0.000007]),
    ],
)
def test_worked_examples(function, weights, sample_size, row):
    table = RankedTable((5, 5, 5, 5), function, weights, 0.01, sample_size)
    assert table.row((0, 2, 4)) == pytest.approx(row, abs=1e-6)


def test_all_tables_saved_by_agena(shared_data):
    saved = json.loads((shared_data / "ranked-tables-agena.json").read_text(encoding="utf-8"))
    assert len(saved) == 22
    for node in saved:
        shape = (*node["cards"], node["child_card"])
        table = RankedTable(shape, node["kind"], node["weights"], node["variance"], node["sample_size"])
        assert np.abs(table.block(0, table.row_count) - node["rows"]).max() < 1e-6, node["node"]


@st.composite
def tables(draw):
    count = draw(st.integers(1, 5))
    sizes = draw(st.lists(st.integers(2, 5), min_size=count, max_size=count))
    if draw(st.booleans()):
        sizes = sizes[:1] * count
    function = draw(st.sampled_from(FUNCTIONS))
    weight = st.sampled_from([1.0, 2.0, 5.0]) | st.floats(0.05, 50)
    needed = 2 if function == "mixminmax" else count
    return RankedTable(
        (*sizes, draw(st.integers(2, 7))),
        function,
        draw(st.lists(weight, min_size=needed, max_size=needed)),
        10 ** draw(st.floats(-4, 0.5)),
        draw(st.integers(1, 5 if count < 5 else 3)),
        sorted(draw(st.sets(st.integers(0, count - 1)))),
    )


@settings(max_examples=80)
@given(tables())
def test_rows_and_whole_table_equal_brute_force(table):
    states = np.random.default_rng(1).integers(0, table.shape[:-1], (4, len(table.shape) - 1))
    expected = np.array([brute_force_row(table, row) for row in states])
    assert np.abs(table.rows(states) - expected).max() < 1e-9
    assert np.abs(table.expand()[tuple(states.T)] - expected).max() < 1e-9


@settings(max_examples=40)
@given(tables())
def test_a_higher_parent_never_lowers_the_child_unless_reversed(table):
    whole = table.expand()
    assert whole.min() >= 0
    for parent in range(whole.ndim - 1):
        sign = -1 if parent in table.reversed_parents else 1
        assert (sign * np.diff(whole.cumsum(axis=-1), axis=parent)).max() < 1e-9


@pytest.mark.parametrize("function", FUNCTIONS)
@pytest.mark.parametrize("sizes", [(5,) * 7, (2, 4, 4, 2, 4, 3, 4)])
def test_many_parents_equal_brute_force(function, sizes):
    weights = (2, 5) if function == "mixminmax" else (4.1, 0.4, 1, 2.7, 9, 1.3, 2.7)
    table = RankedTable((*sizes, 5), function, weights, 0.0005, reversed_parents=[1])
    states = (1, 3, 0, 1, 2, 2, 3)
    assert np.abs(table.row(states) - brute_force_row(table, states)).max() < 1e-9


@pytest.mark.parametrize("variance", [1e-7, 1e-12])
def test_tiny_variances_are_still_right(variance):
    table = RankedTable((3, 3, 3, 3, 3, 4), "wmean", (1.01, 2.3, 3.7, 0.93, 1.77), variance, 4)
    assert np.abs(table.row((0, 1, 2, 1, 0)) - brute_force_row(table, (0, 1, 2, 1, 0))).max() < 1e-7


def test_rows_of_a_table_too_large_to_expand():
    table = RankedTable((5,) * 31, "wmin", range(1, 31), 0.01)
    last = table.block(table.row_count - 3, table.row_count)
    assert last.sum(axis=1) == pytest.approx(1)
    assert last[-1].argmax() == 4
    with pytest.raises(LimitError):
        table.expand()


@pytest.mark.parametrize("function", FUNCTIONS)
def test_conversion_goes_through_the_real_units(function):
    common = [(0, 10, 20, 30), (9, 5, 1), (100, 200, 300, 400)]
    own = [(0, 5, 12, 30), (9, 7, 2, 1), (100, 150, 320, 500)]
    conversions = {position: Conversion(own[position], common[position]) for position in range(3)}
    table = RankedTable((3, 2, 3), function, (3, 1.5), 0.02, reversed_parents=[1], conversions=conversions)
    thirds = np.linspace(0, 1, 4)
    edges = [0, *np.interp([200, 300], own[2], thirds), 1]
    for first, second in itertools.product(range(3), range(2)):
        points = [
            np.interp(np.linspace(*common[0][first : first + 2], 5), own[0], thirds),
            np.interp(np.linspace(*common[1][second : second + 2], 5), own[1][::-1], thirds),
        ]
        assert table.row((first, second)) == pytest.approx(brute_force_row(table, points=points, edges=edges), abs=1e-9)


@pytest.mark.parametrize("function", FUNCTIONS)
@pytest.mark.parametrize(("sizes", "whole"), [((3, 3, 3, 3, 3, 3), True), ((3, 3, 2, 4, 3, 3, 3, 3), False)])
def test_a_few_converted_parents_among_many(function, sizes, whole):
    own, common = (0, 7.3, 11, 30), (0, 10, 20, 30)
    weights = (3, 1) if function == "mixminmax" else (4.1, 6, 1, 0.5, 9, 1.3, 2.7, 2)[: len(sizes)]
    conversions = dict.fromkeys((4, 1), Conversion(own, common))
    table = RankedTable((*sizes, 4), function, weights, 0.004, conversions=conversions)
    states = (2, 1, 0, 2, 0, 1, 2, 1)[: len(sizes)]
    points = [np.linspace(state, state + 1, 5) / size for state, size in zip(states, sizes, strict=True)]
    for parent in conversions:
        points[parent] = np.interp(30 * points[parent], own, np.linspace(0, 1, 4))
    row = table.expand()[states] if whole else table.row(states)
    assert row == pytest.approx(brute_force_row(table, points=points), abs=1e-9)


@pytest.mark.parametrize(
    ("function", "weights", "variance", "sample_size", "complaint"),
    [
        ("mean", (1, 1), 0.01, 5, "no function"),
        ("wmean", (1,), 0.01, 5, "one weight for each parent"),
        ("mixminmax", (1, 1, 1), 0.01, 5, "two weights"),
        ("wmean", (0, 0), 0.01, 5, "above 0"),
        ("wmean", (-1, 2), 0.01, 5, "from 0"),
        ("wmax", (float("nan"), 2), 0.01, 5, "from 0"),
        ("wmin", (0, 2), 0.01, 5, "above 0"),
        ("wmean", (1, 1), 0, 5, "variance"),
        ("wmean", (1, 1), float("nan"), 5, "variance"),
        ("wmean", (1, 1), 0.01, 0, "sample size"),
    ],
)
def test_bad_parameters_are_refused(function, weights, variance, sample_size, complaint):
    with pytest.raises(FractileError, match=complaint):
        RankedTable((3, 3, 3), function, weights, variance, sample_size)
