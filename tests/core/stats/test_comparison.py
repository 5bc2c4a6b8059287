import tracemalloc

import numpy as np
import pytest
from scipy import stats
from sklearn.metrics import cohen_kappa_score

from core.stats.agreement import MISSING, cohen_kappa
from core.stats.comparison import kappa_difference
from tests.core.stats.test_agreement_values import exactly, noisy_ratings

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def judges(n, first=0.9, second=0.7):
    rng = np.random.default_rng(0)
    truth = rng.choice(3, n, p=[0.6, 0.3, 0.1])
    guessed = [np.where(rng.random(n) < q, truth, rng.integers(3, size=n)) for q in (first, second)]
    return (*guessed, truth)


def second_wrong_on(rows, n=200):
    truth = np.arange(n) % 2
    return truth, np.where(np.arange(n) < rows, 1 - truth, truth), truth


def test_equals_scikit_learn_on_the_rows_that_all_three_labelled():
    ratings, chances = noisy_ratings(0, 3, missing=0.1), np.linspace(0.1, 1, 80)
    kept = (ratings != MISSING).all(axis=1)
    one, other, truth = ratings[kept].T
    a, b = (cohen_kappa_score(x, truth, sample_weight=1 / chances[kept]) for x in (one, other))
    found = kappa_difference(*ratings.T, probabilities=chances)
    assert (found.first, found.second, found.difference.value) == exactly((a, b, a - b))
    assert (found.n, found.differing) == (kept.sum(), np.sum(one != other))


def test_a_large_sample_gives_scipys_paired_bootstrap():
    def difference(first, second, truth):
        one, other = (cohen_kappa(np.column_stack([x, truth])).value for x in (first, second))
        return one - other

    columns = judges(1500)
    theirs = stats.bootstrap(
        columns, difference, paired=True, n_resamples=400, method="percentile", rng=0
    )
    found = kappa_difference(*columns)
    limits = found.difference.low, found.difference.high
    assert limits == pytest.approx(theirs.confidence_interval, abs=0.006)
    assert found.p_value < 0.001


def test_the_seed_fixes_the_result():
    columns = judges(100)
    assert kappa_difference(*columns) == kappa_difference(*columns)
    assert kappa_difference(*columns) != kappa_difference(*columns, seed=1)


@pytest.mark.parametrize("rows", range(6))
@pytest.mark.parametrize("chance", [1, 0.01])
def test_a_few_differing_rows_show_nothing_whatever_they_weigh(rows, chance):
    chances = np.where(np.arange(200) < rows, chance, 1)
    found = kappa_difference(*second_wrong_on(rows), probabilities=chances)
    assert found.p_value > 0.05
    assert found.difference.low <= 0 < found.difference.high


def test_ten_rows_one_way_are_a_difference_unless_they_are_two_prompts():
    found = kappa_difference(*second_wrong_on(10))
    assert found.p_value < 0.01 < found.difference.low
    clustered = kappa_difference(*second_wrong_on(10), clusters=np.arange(200) // 5)
    assert clustered.difference.low < 0 < 0.4 < clustered.p_value


def test_one_cluster_rules_nothing_out():
    found = kappa_difference(*judges(50), clusters=[7] * 50)
    assert (found.difference.low, found.difference.high, found.p_value) == (-2, 2, 1)


@pytest.mark.parametrize(
    ("columns", "reason"),
    [
        (([], [], []), "No item"),
        (([0, MISSING], [MISSING, 1], [0, 1]), "No item"),
        (([0], [1], [0]), "Only one item"),
        (([0, 1], [0, 0], [0, 0]), "same label"),
    ],
)
def test_undefined_says_why(columns, reason):
    assert reason in kappa_difference(*columns).reason


def test_columns_of_unequal_length_are_named():
    with pytest.raises(ValueError, match="one label per item"):
        kappa_difference([0, 1], [0, 1], [0])


def test_many_rows_take_little_memory_and_keep_their_precision():
    columns = judges(100_000)
    tracemalloc.start()
    try:
        large = kappa_difference(*columns, probabilities=np.linspace(0.9, 1, 100_000)).difference
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    small = kappa_difference(*judges(1000)).difference
    assert peak < 60e6
    assert large.high - large.low == pytest.approx((small.high - small.low) / 10, rel=0.15)
