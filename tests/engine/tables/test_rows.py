import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.errors import FractileError
from engine.tables.rows import adds_up, apportion, fill_remainder, normalise, slide

quick = settings(max_examples=60, derandomize=True, deadline=None)
weights = st.lists(st.integers(0, 1000), min_size=2, max_size=8).filter(any)


def test_per_cent_that_floats_add_badly_still_add_up():
    assert adds_up([0.1, 64.1, 35.8], 100)
    assert not adds_up([0.333] * 3)


def test_normalising_leaves_locked_cells_and_never_scales_zeros():
    assert normalise([50, 30, 70], 100, {0}) == pytest.approx((50, 15, 35))
    with pytest.raises(FractileError, match="nothing to scale"):
        normalise([0, 0, None])


def test_the_remainder_is_shared_among_the_empty_cells():
    assert fill_remainder([None, 60, None], 100) == (20, 60, 20)
    with pytest.raises(FractileError, match="add up to 110"):
        fill_remainder([50, 60, None], 100)


@quick
@given(weights, st.floats(-1, 2))
def test_a_slider_keeps_the_total_and_the_locks(row, value):
    cells = normalise([1, *row])
    moved = slide(cells, 1, value, locked={0})
    assert adds_up(moved)
    assert moved[:2] == pytest.approx((cells[0], min(max(value, 0), 1 - cells[0])))


@quick
@given(weights, st.sampled_from([10, 100, 10_000]))
def test_rounding_adds_up_and_is_within_one_unit(row, units):
    whole = apportion(row, units)
    assert sum(whole) == units
    assert all(abs(part - units * value / sum(row)) < 1 for part, value in zip(whole, row, strict=True))
