import numpy as np
import pytest
import statsmodels.api as sm
from statsmodels.stats.proportion import proportion_confint

from core.stats.differences import clustered_difference
from core.stats.estimate import Undefined
from core.stats.rates import clustered_rate
from core.stats.tally import Tally


def limits(estimate):
    return estimate.value, estimate.low, estimate.high


@pytest.fixture
def rows():
    """Groups 0, 2 and 5 of six are empty, and clusters cross the groups."""
    random = np.random.default_rng(3)
    groups, clusters = random.choice([1, 3, 4], 600), random.integers(40, size=600) * 1000
    return groups, clusters, *(random.random((3, 600)) < [[0.3], [0.8], [0.5]])


def test_each_groups_share_is_the_clustered_rate_of_its_own_rows(rows):
    groups, clusters, hits, among, _ = rows
    shares = Tally(groups, 6, clusters).shares(hits, among)
    for group in (1, 3, 4):
        mine, share = among & (groups == group), shares[group]
        _, cluster, sizes = np.unique(clusters[mine], return_inverse=True, return_counts=True)
        expected = clustered_rate(np.bincount(cluster, hits[mine]), sizes)
        assert limits(share.estimate) == pytest.approx(limits(expected))
        assert (share.count, share.n) == (hits[mine].sum(), mine.sum())
    for group in (0, 2, 5):
        assert isinstance(shares[group].estimate, Undefined)
        assert (shares[group].count, shares[group].n) == (0, 0)


@pytest.mark.parametrize("weighted", [False, True])
def test_each_groups_difference_is_that_of_its_own_rows(rows, weighted):
    groups, clusters, hits, among, side = rows
    weights = 1 + weighted * (np.arange(600) % 7.0)
    first, second = among & side, among & ~side & (groups != 4)
    found = Tally(groups, 6, clusters, weights if weighted else None).differences(
        hits, first, second
    )
    for group in (1, 3):
        sums = [
            np.bincount(clusters // 1000, weights * (part & (groups == group)))
            for part in (hits & first, first, hits & second, second)
        ]
        assert limits(found[group]) == pytest.approx(limits(clustered_difference(*sums)))
    assert all(isinstance(found[group], Undefined) for group in (0, 2, 4, 5))


@pytest.mark.parametrize("count", [0, 1, 17, 30])
def test_single_rows_get_wilsons_interval(count):
    (share,) = Tally(np.zeros(30, int), 1, np.arange(30)).shares(np.arange(30) < count)
    expected = (count / 30, *proportion_confint(count, 30, method="wilson"))
    assert limits(share.estimate) == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize("heavy", [1.0, 6.0])
def test_with_many_clusters_the_interval_nears_that_of_statsmodels(heavy):
    random = np.random.default_rng(5)
    clusters = np.repeat(np.arange(3000), random.integers(1, 9, 3000))
    chance = random.beta(1, 2, 3000)[clusters]
    hits, weights = random.random(len(chance)) < chance, np.where(chance > 0.5, heavy, 1.0)
    (share,) = Tally(0 * clusters, 1, clusters, weights).shares(hits)
    fit = sm.WLS(hits * 1.0, np.ones(len(hits)), weights).fit(
        cov_type="cluster", cov_kwds={"groups": clusters}
    )
    assert share.estimate.value == pytest.approx(fit.params[0], abs=1e-12)
    width = share.estimate.high - share.estimate.low
    assert width == pytest.approx(np.ptp(fit.conf_int()), rel=0.01)
    assert (share.count, share.n) == (hits.sum(), len(hits))


def test_weights_that_are_equal_within_a_group_change_nothing(rows):
    groups, clusters, hits, among, _ = rows
    plain = Tally(groups, 6, clusters).shares(hits, among)
    weighted = Tally(groups, 6, clusters, 10.0**groups).shares(hits, among)
    for group in (1, 3, 4):
        assert limits(weighted[group].estimate) == pytest.approx(limits(plain[group].estimate))


@pytest.mark.parametrize("weights", [None, np.zeros(0)])
@pytest.mark.parametrize("size", [0, 2])
def test_no_rows_give_no_figures(size, weights):
    tally, none = Tally(np.zeros(0, int), size, np.zeros(0, int), weights), np.zeros(0, bool)
    found = [share.estimate for share in tally.shares(none)] + tally.differences(none, none, none)
    assert [type(each) for each in found] == [Undefined] * 2 * size


def test_arrays_that_do_not_fit_are_refused():
    codes = np.arange(3)
    with pytest.raises(ValueError, match="range"):
        Tally(codes, 2, codes)
    with pytest.raises(ValueError, match="clusters"):
        Tally(codes, 3, codes[:2])
    with pytest.raises(ValueError, match="mask"):
        Tally(codes, 3, codes).shares(np.ones(4, bool))
