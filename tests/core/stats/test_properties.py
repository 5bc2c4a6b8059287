"""Rates, differences and tests on any data, against other libraries and their own symmetries."""

from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from sklearn.metrics import cohen_kappa_score
from statsmodels.stats.multitest import multipletests

from core.stats.agreement import cohen_kappa
from core.stats.correlation import pearson
from core.stats.differences import clustered_difference
from core.stats.estimate import Estimate
from core.stats.multiplicity import holm
from core.stats.paired_tests import sign_flip_p
from core.stats.ranks import mann_whitney
from core.stats.rates import clustered_rate, weighted_share, wilson_rate

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=50)
# Hits and trials, with many that are all or nothing.
COUNTS = st.tuples(st.integers(0, 30), st.integers(0, 30)).filter(any).map(lambda p: (p[0], sum(p)))
CLUSTERS = st.lists(COUNTS, min_size=1, max_size=12).map(lambda rows: np.array(rows, float).T)
SMALL = st.integers(-4, 4)


def figures(estimate):
    return estimate.low, estimate.value, estimate.high


def close_to(expected):
    return pytest.approx(expected, abs=1e-9)


@seeded
@given(COUNTS)
def test_wilsons_interval_is_scipys(counts):
    theirs = stats.binomtest(*counts).proportion_ci(method="wilson")
    assert figures(wilson_rate(*counts)) == close_to((theirs.low, np.divide(*counts), theirs.high))


@seeded
@given(CLUSTERS)
def test_clusters_never_narrow_a_rate_and_its_opposite_mirrors_it(clusters):
    hits, sizes = clusters
    low, value, high = figures(clustered_rate(hits, sizes))
    plain = wilson_rate(int(hits.sum()), int(sizes.sum()))
    assert value == close_to(plain.value)
    assert 0 <= low <= plain.low + 1e-9
    assert plain.high - 1e-9 <= high <= 1
    assert figures(clustered_rate(sizes - hits, sizes)) == close_to((1 - high, 1 - value, 1 - low))


@seeded
@given(st.lists(st.tuples(st.booleans(), st.integers(1, 100)), min_size=1, max_size=30))
def test_a_weighted_share_depends_only_on_the_ratios_of_the_chances(rows):
    hits, chances = np.array(rows).T
    low, value, high = figures(weighted_share(hits, probabilities=chances / 100))
    assert value == close_to(np.average(hits, weights=1 / chances))
    assert 0 <= low <= value <= high <= 1
    again = weighted_share(hits[::-1], probabilities=chances[::-1] / 700)
    assert figures(again) == close_to((low, value, high))


@seeded
@given(st.lists(st.tuples(COUNTS, COUNTS), min_size=1, max_size=12))
def test_swapping_the_sides_negates_a_difference(rows):
    first, second = np.array(rows, float).transpose(1, 2, 0)
    low, value, high = figures(clustered_difference(*first, *second))
    assert value == close_to(np.divide(*second.sum(1)) - np.divide(*first.sum(1)))
    assert -1 <= low <= value <= high <= 1
    assert figures(clustered_difference(*second, *first)) == close_to((-high, -value, -low))


@seeded
@given(st.lists(st.floats(0, 1), min_size=1, max_size=8))
def test_holms_adjustment_is_statsmodels(p_values):
    # It collects garbage at each call, which takes longer than the rest of this file.
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("gc.collect", int)
        expected = multipletests(p_values, method="holm")[1]
    assert holm([None, *p_values]) == close_to([None, *expected])


@seeded
@given(st.lists(SMALL, min_size=1, max_size=9))
def test_the_sign_flip_test_counts_every_pattern(nets):
    totals = np.array(list(product((-1, 1), repeat=len(nets)))) @ nets
    assert sign_flip_p(np.array(nets) / 3) == close_to(np.mean(abs(totals) >= abs(sum(nets))))


@seeded
@given(st.lists(st.integers(0, 99), min_size=2, max_size=12, unique=True), st.integers(1, 11))
def test_the_rank_test_is_scipys(values, cut):
    first, second = np.split(np.array(values, float), [min(cut, len(values) - 1)])
    ours, theirs = mann_whitney(first, second), stats.mannwhitneyu(first, second, method="exact")
    assert (ours.u, ours.p_value) == close_to((theirs.statistic, theirs.pvalue))


@seeded
@given(st.lists(st.tuples(SMALL, SMALL), min_size=4, max_size=20))
def test_correlation_and_kappa_are_those_of_scipy_and_scikit_learn(pairs):
    x, y = np.array(pairs).T
    if isinstance((ours := pearson(x / 1, y / 1)).estimate, Estimate):
        assert (ours.estimate.value, ours.p_value) == close_to(tuple(stats.pearsonr(x, y)))
    if isinstance(kappa := cohen_kappa(abs(np.array(pairs))), Estimate):
        assert kappa.value == close_to(cohen_kappa_score(abs(x), abs(y)))
