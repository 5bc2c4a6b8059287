import numpy as np
import pytest
from statsmodels.stats.proportion import proportion_confint

from core.stats.estimate import Undefined
from core.stats.rates import clustered_rate, wilson_rate


@pytest.mark.parametrize(("count", "n"), [(81, 263), (0, 20), (20, 20), (1, 29), (1, 1)])
def test_wilsons_interval_is_that_of_statsmodels(count, n):
    rate = wilson_rate(count, n)
    expected = proportion_confint(count, n, method="wilson")
    assert (rate.value, rate.low, rate.high) == pytest.approx((count / n, *expected), abs=1e-9)
    singles = clustered_rate([1] * count + [0] * (n - count), [1] * n)
    assert singles.as_json() == pytest.approx(rate.as_json())


def test_no_responses_give_no_rate():
    assert isinstance(wilson_rate(0, 0), Undefined)
    assert isinstance(clustered_rate([], []), Undefined)


def test_repeats_that_all_agree_add_nothing():
    repeated = clustered_rate([5] * 3 + [0] * 7, [5] * 10)
    assert repeated.as_json() == pytest.approx(wilson_rate(3, 10).as_json())


@pytest.mark.parametrize("share", [0.03, 0.5, 0.97])
@pytest.mark.parametrize("likeness", [0.05, 0.8])
def test_the_interval_covers_with_repeats(share, likeness):
    random, size = np.random.default_rng(7), 1 / likeness - 1
    by_item = random.beta(share * size, (1 - share) * size, (1000, 40))
    rates = [clustered_rate(counts.tolist(), [5] * 40) for counts in random.binomial(5, by_item)]
    assert np.mean([rate.low <= share <= rate.high for rate in rates]) >= 0.93


def test_the_interval_covers_when_a_few_clusters_hold_most_trials():
    random, sizes = np.random.default_rng(7), np.repeat([50, 1], [4, 60])
    samples = random.binomial(sizes, random.beta(0.5, 0.5, (1000, 64)))
    rates = [clustered_rate(counts, sizes) for counts in samples]
    assert np.mean([rate.low <= 0.5 <= rate.high for rate in rates]) >= 0.93
