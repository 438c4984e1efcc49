from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from numpy.testing import assert_allclose
from scipy.special import chdtrc

from engine.classical import columns, pooling
from engine.classical.calibration import chi_square_tail
from engine.classical.panel import Panel, Rule
from engine.classical.scoring import Scores
from engine.errors import FractileError
from tests.engine.classical.panels import WORKED_EXAMPLE, literal_scores, panel_of, panels, random_panel

NAN = np.nan
FIVE = [Rule("equal"), Rule("global", 0.0), Rule("global"), Rule("item", 0.0), Rule("item")]
pytestmark = pytest.mark.filterwarnings("error")


@pytest.mark.parametrize("degrees", range(1, 22))
def test_the_chi_square_tail_agrees_with_scipy(degrees):
    statistics = np.r_[0, np.geomspace(1e-8, 1200, 200)]
    assert_allclose(chi_square_tail(degrees, statistics), chdtrc(degrees, statistics), rtol=1e-12)


def test_the_worked_example():
    scores = Scores(WORKED_EXAMPLE)
    equal, performance = scores.decision_makers(FIVE[:2])
    assert_allclose(scores.calibration, [0.7399, 0.0024, 0.7399], atol=5e-5)
    assert_allclose(scores.information_seeds, [0.7196, 1.6710, 0.0287], atol=5e-5)
    assert_allclose(performance.weights, [0.9549, 0.0071, 0.0381], atol=5e-5)
    assert_allclose([equal.information_seeds, performance.information_seeds], [0.1006, 0.4738], atol=5e-5)
    assert_allclose(equal.quantiles[0], [3.0638, 11.5745, 18.5239], atol=5e-5)
    assert_allclose(scores.ranges[0], [0.2, 21.8])


@given(panels)
def test_experts_and_decision_makers_score_as_the_definitions_say(panel):
    scores = Scores(panel)
    for maker in scores.decision_makers(FIVE):
        calibration, information = literal_scores(panel, maker.item_weights)
        assert_allclose([*scores.calibration, maker.calibration], calibration, rtol=1e-9)
        assert_allclose([*scores.information_seeds, maker.information_seeds], information, rtol=1e-9, atol=1e-12)


@given(panels)
def test_the_optimised_cut_off_is_the_lowest_that_scores_best(panel):
    scores = Scores(panel)
    for kind in ("global", "item"):
        (best,) = scores.decision_makers([Rule(kind)])
        combined = np.nan_to_num(np.multiply(*scores.by_cut_off(Rule(kind))))
        assert best.alpha == scores.cut_offs[np.argmax(combined >= combined.max() * (1 - 1e-12))]


def test_bin_counts_of_exactly_1_9_9_1_give_calibration_1():
    truths = [0] + [15] * 9 + [25] * 9 + [40]
    assert Scores(panel_of([[[10, 20, 30]]] * 20, truths)).calibration[0] == pytest.approx(1, abs=1e-12)


@pytest.mark.parametrize("log", [False, True])
def test_a_true_value_on_a_quantile_is_in_the_lower_bin_for_experts_and_pools(log):
    scores = Scores(panel_of([[[0.1, 0.3, 0.7], [0.1, 0.3, 0.7], [0.1, 0.3, 0.7]]] * 3, [0.1, 0.3, 0.7], log=log))
    assert scores.counts.tolist() == [[1, 1, 1, 0]] * 3
    assert all(maker.counts.tolist() == [1, 1, 1, 0] for maker in scores.decision_makers(FIVE))


def test_a_pool_of_one_returns_that_experts_numbers_untouched():
    answers = [[[0, 1e-12, 1e-11], [0, 30, 80]], [[5894, 5896, 5898], [1, 5896, 1e9]]]
    (alone,) = Scores(panel_of(answers, [1, 2])).decision_makers([Rule("user", user_weights=[0.3, 0])])
    assert alone.quantiles.tolist() == [answers[0][0], answers[1][0]]


def test_unusable_answers_widen_the_range_but_are_not_scored():
    scores = Scores(panel_of([[[1, 2, 3], [5, 5, 5], [NAN, NAN, 11], [4, 3, 6]]], [2.5]))
    assert scores.answered.tolist() == [[True, False, False, False]]
    assert_allclose(scores.ranges[0], [0, 12], atol=1e-15)
    assert np.isnan(scores.calibration[1:]).all()


def test_an_expert_with_no_seed_stays_in_the_equal_pool_only():
    scores = Scores(panel_of([[[1, 2, 3], [NAN] * 3], [[1, 2, 3], [7, 8, 9]], [[NAN] * 3] * 2], [2, NAN, NAN]))
    equal, earned = scores.decision_makers([Rule("equal"), Rule()])
    assert scores.effective_seeds == 1
    assert equal.item_weights.tolist() == [[1, 0], [0.5, 0.5], [0, 0]]
    assert earned.weights.tolist() == [1, 0]
    assert np.isnan(equal.quantiles[2]).all()


def test_a_target_may_have_levels_of_its_own():
    levels = np.array([[0.05, 0.5, 0.95, NAN], [0.1, 0.4, 0.6, 0.9], [0.25, 0.75, NAN, NAN]])
    values = np.array(
        [[[1, 2, 3, NAN], [2, 4, 6, NAN]], [[1, 2, 3, 4], [2, 3, 5, 9]], [[1, 2, NAN, NAN], [3, 5, NAN, NAN]]]
    )
    together = Scores(Panel(levels, values, np.array([2.5, NAN, NAN]), np.zeros(3, bool)))
    for item, width in enumerate((3, 4, 2)):
        alone = Scores(panel_of(values[[item], :, :width], together.panel.truths[[item]], levels[item, :width]))
        assert_allclose(together.information[item], alone.information[0])
        pooled = together.decision_makers(FIVE)[0].quantiles[item]
        assert_allclose(pooled[:width], alone.decision_makers(FIVE[:1])[0].quantiles[0])
        assert np.isnan(pooled[width:]).all()
    with pytest.raises(FractileError, match="same quantiles"):
        Panel(levels, values, np.array([2.5, 3, NAN]), np.zeros(3, bool))


def test_overshoots_and_limits_set_the_range():
    panel = panel_of([[[10, 15, 20]]] * 2, [NAN] * 2, overshoot=np.array([[0.5, 0.1], [0.1, 0.1]]))
    assert_allclose(Scores(replace(panel, limits=np.array([[NAN, NAN], [9.5, 99]]))).ranges, [[5, 21], [9.5, 21]])


def test_the_power_scales_the_number_of_seeds():
    once = Scores(WORKED_EXAMPLE)
    twice = panel_of(np.tile(WORKED_EXAMPLE.values, (2, 1, 1)), np.tile(WORKED_EXAMPLE.truths, 2), power=0.5)
    assert_allclose(Scores(twice).calibration, once.calibration)


@given(panels)
def test_the_whole_mixture_passes_through_the_pooled_quantiles(panel):
    scores = Scores(panel)
    (maker,) = scores.decision_makers([Rule("item", 0.0)])
    for item, quantiles in enumerate(panel.to_scale(maker.quantiles)):
        cdfs = scores.cdfs(item)
        assert_allclose(np.interp(quantiles, cdfs.knots, cdfs.mixture(maker.item_weights[item])), panel.levels[item])


def test_block_sizes_do_not_change_the_result(monkeypatch):
    panel = random_panel(1, experts=90, seeds=6, targets=4, blanks=0.1)
    usual = Scores(panel).decision_makers(FIVE)
    monkeypatch.setattr(pooling, "CACHE_CELLS", 10)
    monkeypatch.setattr(columns, "CACHE_CELLS", 10**6)
    for expected, found in zip(usual, Scores(panel).decision_makers(FIVE), strict=True):
        assert_allclose(found.quantiles, expected.quantiles, rtol=1e-12)
        assert_allclose(found.combined, literal_scores(panel, found.item_weights)[0][-1] * expected.information_seeds)
