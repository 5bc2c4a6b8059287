import numpy as np
import pytest
from scipy import stats

from core.stats.estimate import Undefined
from core.stats.ranks import mann_whitney, mean_gap
from core.stats.ties import midranks


def two_groups(m, n):
    random = np.random.default_rng(m + n)
    return random.normal(size=m), random.normal(2 / np.sqrt(m), size=n)


@pytest.mark.parametrize(
    ("m", "n", "method"),
    [
        (1, 1, "exact"),
        (4, 14, "exact"),
        (14, 4, "exact"),
        (35, 35, "exact"),
        (40, 60, "asymptotic"),
    ],
)
def test_mann_whitney_is_scipys(m, n, method):
    groups = two_groups(m, n)
    found, expected = mann_whitney(*groups), stats.mannwhitneyu(*groups, method=method)
    assert (found.u, found.p_value) == pytest.approx(tuple(expected), rel=1e-9)
    assert found.exact == (method == "exact")


def test_ties_in_small_groups_are_counted_exactly():
    first, second = np.array([0, 0, 0, 0.2, 0.5]), np.array([0, 0.2, 0.5, 0.5, 0.9, 1, 1])
    expected = stats.mannwhitneyu(first, second, method=stats.PermutationMethod())
    found = mann_whitney(first, second)
    assert (found.u, found.p_value) == pytest.approx(tuple(expected))


def test_ties_in_large_groups_get_scipys_correction():
    groups = [np.round(group) for group in two_groups(50, 70)]
    assert mann_whitney(*groups).p_value == pytest.approx(stats.mannwhitneyu(*groups).pvalue)


@pytest.mark.parametrize(("m", "n"), [(4, 4), (4, 14), (9, 7), (40, 60), (1001, 1001)])
def test_the_shifts_interval_holds_the_shifts_that_scipy_does_not_reject(m, n):
    first, second = two_groups(m, n)
    found = mann_whitney(first, second)
    shift, method = found.shift, "exact" if found.exact else "asymptotic"
    assert shift.value == pytest.approx(np.median(np.subtract.outer(second, first)))
    tried = [shift.low - 1e-11, shift.low + 1e-11, shift.high - 1e-11, shift.high + 1e-11]
    kept = [stats.mannwhitneyu(first, second - by, method=method).pvalue > 0.05 for by in tried]
    assert kept == [False, True, True, False]


def test_three_against_three_can_never_be_significant():
    found = mann_whitney(np.arange(3.0), np.arange(3.0) + 10)
    assert (found.p_value, found.smallest_p) == pytest.approx((0.1, 0.1))
    assert "too small" in found.shift.reason


@pytest.mark.parametrize("n", [6, 60])
def test_groups_that_are_all_tied_do_not_differ(n):
    found = mann_whitney(np.full(n, 0.3), np.full(n, 0.1 + 0.2))
    assert found.p_value == 1
    assert "tied" in found.shift.reason


def test_rates_that_differ_only_by_rounding_share_a_rank():
    assert midranks(np.array([0.3, 0.9, 0.1 + 0.2, 0.0])).tolist() == [2.5, 4, 2.5, 1]


def test_an_empty_group_or_a_missing_value_is_refused():
    with pytest.raises(ValueError, match="both groups"):
        mann_whitney(np.zeros(0), np.ones(3))
    with pytest.raises(ValueError, match="finite"):
        mann_whitney(np.array([np.nan]), np.ones(3))


@pytest.mark.parametrize("n", [2, 19])
def test_the_mean_gap_has_scipys_t_interval(n):
    gaps = np.random.default_rng(n).normal(0.1, 0.05, n)
    found, expected = mean_gap(gaps), stats.ttest_1samp(gaps, 0).confidence_interval()
    assert (found.value, found.low, found.high) == pytest.approx((gaps.mean(), *expected))


@pytest.mark.parametrize("gaps", [[], [0.2], [0.3, 0.1 + 0.2, 0.3]])
def test_gaps_that_do_not_vary_have_no_interval(gaps):
    assert isinstance(mean_gap(np.array(gaps)), Undefined)
