import numpy as np
import pytest
from scipy import stats

from core.stats.correlation import pearson, spearman


def points(n, slope=0.8):
    x, noise = np.random.default_rng(n).normal(size=(2, n))
    return x, slope * x + noise


@pytest.mark.parametrize(("n", "slope"), [(4, 1), (19, -0.5), (200, 5)])
def test_pearson_is_scipys(n, slope):
    x, y = points(n, slope)
    found, expected = pearson(x, y), stats.pearsonr(x, y)
    assert (found.estimate.value, found.p_value) == pytest.approx(tuple(expected), rel=1e-9, abs=0)
    limits = found.estimate.low, found.estimate.high
    assert limits == pytest.approx(tuple(expected.confidence_interval()))


@pytest.mark.parametrize("n", [10, 40])
def test_spearman_is_scipys_with_the_interval_of_bonett_and_wright(n):
    x, y = np.round(points(n), 1)
    found, (rho, p_value) = spearman(x, y), stats.spearmanr(x, y)
    assert (found.estimate.value, found.p_value) == pytest.approx((rho, p_value))
    error = np.sqrt((1 + rho**2 / 2) / (n - 3))
    expected = np.tanh(stats.norm.interval(0.95, np.arctanh(rho), error))
    assert (found.estimate.low, found.estimate.high) == pytest.approx(expected)


@pytest.mark.parametrize("y", [[2, 1, 4, 3, 7, 5, 6], [5, 5, 4, 2, 2, 3, 1]])
def test_few_points_get_scipys_exact_test(y):
    x = np.array([1, 2, 2, 4, 5, 6, 7.0])
    ranks = stats.rankdata(x)
    expected = stats.permutation_test(
        (stats.rankdata(y),), lambda each: each @ ranks, permutation_type="pairings"
    )
    assert spearman(x, np.array(y, float)).p_value == pytest.approx(expected.pvalue)


def test_heavy_ties_get_a_permutation_test_whatever_the_order_of_the_points():
    x, y = np.repeat([0, 0, 1, 1.0], [10, 1, 1, 2]), np.repeat([0, 1, 0, 1.0], [10, 1, 1, 2])
    # With two values a side, the exact test is Fisher's. The t test would give 0.03.
    expected = 2 * stats.fisher_exact([[10, 1], [1, 2]], alternative="greater").pvalue
    assert spearman(x, y).p_value == pytest.approx(expected, abs=0.02)
    assert spearman(x[::-1], y[::-1]).p_value == spearman(x, y).p_value


@pytest.mark.parametrize("sign", [1, -1])
def test_perfect_ranks_keep_an_interval_and_a_straight_line_has_none(sign):
    x = np.arange(5.0)
    found = spearman(x, sign * x**3)
    assert found.estimate.value == sign
    assert found.estimate.high - found.estimate.low > 0.5
    assert found.p_value == pytest.approx(2 / 120)
    assert f"correlation is {sign} " in pearson(x, sign * x).estimate.reason


@pytest.mark.parametrize("method", [pearson, spearman])
@pytest.mark.parametrize(
    ("x", "why"),
    [
        ([1, 3, 2], "at least 4"),
        ([0.3, 0.1 + 0.2, 0.3, 0.3], "every point"),
        ([0] * 11 + [0.1], "one or two"),
        ([0] * 10 + [0.1, 0.2], "one or two"),
    ],
)
def test_too_little_variety_gives_a_reason(method, x, why):
    sides = np.array(x, float), np.arange(len(x), dtype=float)
    for found in (method(*sides), method(*sides[::-1])):
        assert why in found.estimate.reason
        assert found.p_value is None


@pytest.mark.parametrize("method", [pearson, spearman])
def test_unusable_points_are_refused(method):
    with pytest.raises(ValueError, match="one length"):
        method(np.arange(5.0), np.arange(4.0))
    with pytest.raises(ValueError, match="finite"):
        method(np.arange(4.0), np.array([1, 2, np.nan, 4]))
