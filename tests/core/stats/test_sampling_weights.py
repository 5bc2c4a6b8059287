"""A weighted sample must give what other libraries give for the population that it stands for."""

from functools import partial

import krippendorff
import numpy as np
import pytest
from scipy.stats import binomtest
from sklearn import metrics
from statsmodels.stats import inter_rater

from core.stats import agreement
from core.stats.agreement import MISSING
from core.stats.estimate import Undefined
from core.stats.rates import weighted_share
from tests.core.stats.test_agreement_values import exactly, noisy_ratings

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
each_seed = pytest.mark.parametrize("seed", range(3))
each_statistic = pytest.mark.parametrize(
    "statistic",
    [
        agreement.cohen_kappa,
        partial(agreement.weighted_kappa, classes=4),
        agreement.fleiss_kappa,
        agreement.krippendorff_alpha,
        partial(agreement.gwet_ac1, classes=4),
        agreement.percent_agreement_estimate,
        lambda ratings, **how: weighted_share(ratings[:, 0] == 0, **how),
    ],
    ids=["cohen", "weighted", "fleiss", "alpha", "ac1", "percent", "share"],
)
COPIES = np.arange(80) % 5 + 1


@each_seed
def test_two_raters_equal_scikit_learn(seed):
    ratings = noisy_ratings(seed, 2, missing=0.1)
    chances = np.random.default_rng(seed).uniform(0.01, 1, 80)
    both = (ratings != MISSING).all(axis=1)
    pair, theirs = ratings[both].T, {"sample_weight": 1 / chances[both]}

    kappa = agreement.cohen_kappa(ratings, probabilities=chances)
    assert kappa.value == exactly(metrics.cohen_kappa_score(*pair, **theirs))
    for weights in ("linear", "quadratic"):
        kappa = agreement.weighted_kappa(ratings, classes=4, weights=weights, probabilities=chances)
        value = metrics.cohen_kappa_score(*pair, labels=range(4), weights=weights, **theirs)
        assert kappa.value == exactly(value)
    accuracy = exactly(metrics.accuracy_score(*pair, **theirs))
    assert agreement.percent_agreement(ratings, probabilities=chances) == accuracy
    assert agreement.percent_agreement_estimate(ratings, probabilities=chances).value == accuracy
    assert weighted_share(pair[0] == pair[1], probabilities=chances[both]).value == accuracy
    shares = metrics.confusion_matrix(*pair, labels=range(5), normalize="all", **theirs)
    assert agreement.confusion_shares(ratings, classes=5, probabilities=chances) == exactly(shares)


@each_seed
def test_fleiss_equals_statsmodels_on_repeated_rows(seed):
    ratings = noisy_ratings(seed, 4)
    counts, _ = inter_rater.aggregate_raters(np.repeat(ratings, COPIES, axis=0))
    found = agreement.many_rater_coefficients(ratings, classes=4, probabilities=0.3 / COPIES)
    assert found["fleiss_kappa"].value == exactly(inter_rater.fleiss_kappa(counts))


@each_seed
def test_alpha_equals_the_krippendorff_package_on_repeated_rows(seed):
    ratings = noisy_ratings(seed, 5, missing=0.5)
    data = np.repeat(np.where(ratings == MISSING, np.nan, ratings), COPIES, axis=0).T
    found = agreement.many_rater_coefficients(ratings, classes=4, probabilities=0.3 / COPIES)
    theirs = krippendorff.alpha(data, level_of_measurement="nominal")
    assert found["krippendorff_alpha"].value == exactly(theirs)


@pytest.mark.parametrize(
    ("copies", "ac1", "fleiss"),
    [
        (np.ones(12), 0.78531349109539, 0.76248313090418),
        (np.arange(12) % 3 + 1, 0.72122660294703, 0.67365967365967),
    ],
)
def test_missing_labels_give_what_irrcac_gave(copies, ac1, fleiss):
    # irrCAC 0.4.4 needs an older NumPy, so its answers are recorded. It was given the repeated
    # rows of Krippendorff's (2011) table, less the item with one label.
    observers = ["123321412...", "1233224125.3", ".3332342251.", "12332441251."]
    ratings = np.array([[MISSING if c == "." else int(c) for c in row] for row in observers]).T
    found = agreement.many_rater_coefficients(ratings, classes=6, probabilities=1 / copies)
    assert (found["gwet_ac1"].value, found["fleiss_kappa"].value) == exactly((ac1, fleiss))


@pytest.mark.parametrize(("count", "n"), [(81, 263), (0, 20), (20, 20), (1, 29), (49, 50)])
def test_plain_shares_have_scipys_corrected_wilson_interval(count, n):
    hits = np.arange(n) < count
    expected = exactly((count / n, *binomtest(count, n).proportion_ci(method="wilsoncc")))
    pairs = np.column_stack([hits, np.ones(n, dtype=int)])
    for share in (weighted_share(hits), agreement.percent_agreement_estimate(pairs)):
        assert (share.value, share.low, share.high) == expected


@each_statistic
@pytest.mark.parametrize("clusters", [None, np.arange(80) // 3], ids=["items", "clusters"])
def test_only_the_ratios_of_probabilities_matter(statistic, clusters):
    found = partial(statistic, noisy_ratings(0, 2, missing=0.1), clusters=clusters)
    assert found(probabilities=[0.07] * 80) == found()
    scaled = found(probabilities=1e-200 / COPIES).as_json()
    assert scaled == exactly(found(probabilities=1 / COPIES).as_json())


@each_statistic
def test_copies_within_a_weighted_cluster_add_nothing(statistic):
    ratings = noisy_ratings(1, 2)
    rows = np.repeat(np.arange(80), 4)
    copied = statistic(ratings[rows], clusters=rows, probabilities=1 / COPIES[rows])
    single = statistic(ratings, probabilities=1 / COPIES)
    # Alpha's small-sample correction, and the share of unused classes, go by the number of labels.
    assert copied.as_json() == pytest.approx(single.as_json(), abs=0.003)


@each_statistic
@each_seed
def test_wild_weights_leave_an_open_interval_around_the_value(statistic, seed):
    chances = 10 ** np.random.default_rng(seed).uniform(-8, 0, 80)
    found = statistic(noisy_ratings(seed, 2), probabilities=chances, clusters=np.arange(80) // 7)
    assert -1 <= found.low <= found.value <= found.high <= 1
    assert found.high - found.low > 0.3


@each_statistic
@pytest.mark.parametrize(
    ("chances", "cause"),
    [([0.5], "one entry per item"), *[([bad] + [0.5] * 79, "above 0") for bad in (0, -1, np.nan)]],
)
def test_a_wrong_probability_is_named(statistic, chances, cause):
    with pytest.raises(ValueError, match=cause):
        statistic(noisy_ratings(0, 2), probabilities=chances)


def test_nothing_to_weigh():
    assert isinstance(weighted_share([], probabilities=[]), Undefined)
    assert isinstance(agreement.percent_agreement_estimate([[0, MISSING]]), Undefined)
    assert not agreement.confusion_shares([], classes=2, probabilities=[]).any()
    with pytest.raises(ValueError, match="true or false"):
        weighted_share([1, MISSING])


def test_a_heavy_stratum_without_disagreement_leaves_doubt():
    # 5% are judged refusals. If 2% of the judged answers were refusals too, kappa would be 0.83,
    # and one sample in eight would show none of them.
    ratings, chances = [[1, 1]] * 100 + [[0, 0]] * 100, [0.95] * 100 + [0.05] * 100
    assert agreement.cohen_kappa(ratings, probabilities=chances).low < 0.8
    assert agreement.cohen_kappa(ratings).low > 0.9
