from math import sqrt

import numpy as np
import pytest
import statsmodels.api as sm
from scipy.stats import norm
from statsmodels.stats.proportion import confint_proportions_2indep

from core.stats.differences import clustered_difference
from core.stats.estimate import Undefined


def paired(both, only_first, only_second, neither):
    counts = [both, only_first, only_second, neither]
    first, second = np.repeat([1, 1, 0, 0], counts), np.repeat([1, 0, 1, 0], counts)
    return clustered_difference(first, np.ones(len(first)), second, np.ones(len(first)))


@pytest.mark.parametrize("table", [(30, 4, 12, 54), (0, 0, 0, 20), (20, 0, 0, 0), (3, 9, 1, 2)])
def test_plain_pairs_get_the_interval_of_bonett_and_price(table):
    n = sum(table)
    lost, gained = (table[1] + 1) / (n + 2), (table[2] + 1) / (n + 2)
    margin = norm.ppf(0.975) * sqrt((lost + gained - (gained - lost) ** 2) / (n + 2))
    found = paired(*table)
    assert found.value == pytest.approx((table[2] - table[1]) / n)
    assert (found.low, found.high) == pytest.approx(
        (gained - lost - margin, gained - lost + margin)
    )


@pytest.mark.parametrize(("a", "m", "b", "n"), [(7, 234, 192, 235), (20, 60, 31, 90)])
def test_unpaired_trials_get_nearly_the_interval_of_agresti_and_caffo(a, m, b, n):
    second = np.arange(m + n) >= m
    hits = np.concatenate([np.arange(m) < a, np.arange(n) < b])
    found = clustered_difference(hits & ~second, ~second, hits & second, second)
    expected = confint_proportions_2indep(b, n, a, m, method="agresti-caffo")
    assert (found.low, found.high) == pytest.approx(expected, abs=0.003)


def test_with_many_clusters_the_interval_nears_that_of_statsmodels():
    random = np.random.default_rng(2)
    clusters, second = random.integers(2000, size=16_000), random.random(16_000) < 0.4
    hits = random.random(16_000) < random.beta(0.4, 0.4, 2000)[clusters] * (0.7 + 0.3 * second)
    found = clustered_difference(
        *(np.bincount(clusters, part) for part in (hits & ~second, ~second, hits & second, second))
    )
    fit = sm.OLS(hits * 1.0, sm.add_constant(second * 1.0)).fit(
        cov_type="cluster", cov_kwds={"groups": clusters}
    )
    assert found.value == pytest.approx(fit.params[1], abs=1e-12)
    assert (found.low, found.high) == pytest.approx(fit.conf_int()[1], abs=5e-4)


def test_the_largest_differences_keep_a_width_and_stay_in_range():
    up, down = paired(0, 0, 10, 0), paired(0, 10, 0, 0)
    assert (up.value, up.high, down.value, down.low) == (1, 1, -1, -1)
    assert up.low == pytest.approx(-down.high)
    assert 0 < up.low < 0.7


def test_an_empty_side_gives_no_difference():
    assert isinstance(clustered_difference([1, 2], [3, 3], [0, 0], [0, 0]), Undefined)
    assert isinstance(clustered_difference([], [], [], []), Undefined)


def test_sides_of_different_lengths_are_refused():
    with pytest.raises(ValueError, match="per cluster"):
        clustered_difference([1, 2], [3, 3], [1], [3])
