import numpy as np
import pytest
from sklearn import metrics
from statsmodels.stats import inter_rater

from benchmarks.interval_coverage import Setting, measure
from core.stats.agreement import MISSING, cohen_kappa, weighted_kappa
from core.stats.estimate import Undefined

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
each_weighting = pytest.mark.parametrize("weights", ["linear", "quadratic"])


def tiers(seed, used=(0, 1, 2, 3)):
    rng = np.random.default_rng(seed)
    truth = rng.choice(used, size=(80, 1))
    return np.where(rng.random((80, 2)) < 0.7, truth, rng.choice(used, size=(80, 2)))


@each_weighting
@pytest.mark.parametrize("used", [(0, 1, 2, 3), (0, 1, 3), (1, 2, 3)])
@pytest.mark.parametrize("seed", range(2))
def test_equals_scikit_learn_and_statsmodels(seed, used, weights):
    ratings = tiers(seed, used)
    kappa = weighted_kappa(ratings, classes=4, weights=weights)
    value = metrics.cohen_kappa_score(*ratings.T, labels=range(4), weights=weights)
    counts = metrics.confusion_matrix(*ratings.T, labels=range(4))
    theirs = inter_rater.cohens_kappa(counts, wt=weights)
    assert kappa.value == pytest.approx(value, abs=1e-9)
    assert kappa.asymptotic == pytest.approx((theirs.kappa_low, theirs.kappa_upp), abs=1e-9)
    assert kappa.low < kappa.value < kappa.high


@each_weighting
def test_swapping_raters_or_reversing_the_order_changes_nothing(weights):
    ratings = tiers(0, (0, 1, 3))
    kappa = weighted_kappa(ratings, classes=4, weights=weights).as_json()
    for same in (ratings[:, ::-1], 3 - ratings, ratings.astype(np.uint8), [*ratings, [2, MISSING]]):
        assert weighted_kappa(same, classes=4, weights=weights).as_json() == pytest.approx(kappa)


@each_weighting
@pytest.mark.parametrize("clusters", [None, np.arange(80) // 4])
def test_two_classes_give_cohens_kappa(weights, clusters):
    ratings = tiers(0, (0, 1))
    kappa = weighted_kappa(ratings, classes=2, weights=weights, clusters=clusters, level=0.9)
    plain = cohen_kappa(ratings, clusters=clusters, level=0.9)
    assert kappa.as_json() == pytest.approx(plain.as_json())


@pytest.mark.parametrize("ratings", [[], [[0, 1]], [[2, 2]] * 9, [[0, MISSING], [MISSING, 1]]])
def test_too_little_to_tell_is_undefined(ratings):
    assert isinstance(weighted_kappa(ratings, classes=4), Undefined)


@each_weighting
def test_perfect_agreement_on_20_items_leaves_doubt(weights):
    kappa = weighted_kappa([[tier, tier] for tier in range(4)] * 5, classes=4, weights=weights)
    assert (kappa.value, kappa.high, kappa.asymptotic) == (1, 1, None)
    assert 0.4 < kappa.low < 0.85


@each_weighting
@pytest.mark.parametrize("ratings", [[[0, 3], [3, 0]], [[0, 3]] * 5, [[1, 0], [1, 1], [1, 3]]])
def test_no_agreement_still_has_an_interval(ratings, weights):
    kappa = weighted_kappa(ratings, classes=4, weights=weights)
    assert -1 <= kappa.low <= kappa.value <= 1e-9 < kappa.high <= 1


@each_weighting
def test_copies_within_a_cluster_add_nothing(weights):
    copies = np.repeat(tiers(0), 3, axis=0)
    clustered = weighted_kappa(copies, classes=4, weights=weights, clusters=np.arange(240) // 3)
    single = weighted_kappa(tiers(0), classes=4, weights=weights)
    assert clustered.as_json() == pytest.approx(single.as_json())


@pytest.mark.parametrize(
    ("ratings", "weights", "cause"),
    [([[0, 4]], "linear", "below"), ([[0, 1, 2]], "linear", "2 columns"), ([], "cubic", "cubic")],
)
def test_a_callers_mistake_is_named(ratings, weights, cause):
    with pytest.raises(ValueError, match=cause):
        weighted_kappa(ratings, classes=4, weights=weights)


@pytest.mark.parametrize(
    "setting",
    [
        Setting(15, (0.85, 0.05, 0.05, 0.05), 0.7, errors="near"),
        Setting(60, (0.5, 0.3, 0.17, 0.03), 0.7, cluster_size=3, copies=0.8),
    ],
    ids=["far classes unseen", "clusters"],
)
def test_coverage(setting):
    for result in measure(setting, samples=300, ordered=True):
        assert result.coverage >= 0.93, result
