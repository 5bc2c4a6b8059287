import numpy as np
import pytest
from scipy.stats import binomtest
from sklearn import metrics

from core.stats.agreement import MISSING
from core.stats.classes import class_scores
from core.stats.estimate import Undefined
from tests.core.stats.test_agreement_values import exactly, noisy_ratings

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


@pytest.mark.parametrize("seed", range(3))
def test_equals_scikit_learn(seed):
    ratings = noisy_ratings(seed, 2, missing=0.1)
    chances = np.random.default_rng(seed).uniform(0.01, 1, 80)
    both = (ratings != MISSING).all(axis=1)
    rater, reference = ratings[both].T
    precision, recall, *_ = metrics.precision_recall_fscore_support(
        reference, rater, sample_weight=1 / chances[both]
    )
    scores = class_scores(ratings, classes=4, probabilities=chances, clusters=np.arange(80) // 2)
    assert [score.precision.value for score in scores] == exactly(precision)
    assert [score.recall.value for score in scores] == exactly(recall)
    assert [score.given for score in scores] == np.bincount(rater).tolist()
    assert [score.actual for score in scores] == np.bincount(reference).tolist()


def test_a_simple_sample_has_scipys_corrected_wilson_interval():
    score = class_scores([[1, 1]] * 14 + [[0, 1]] * 4 + [[1, 0]] + [[0, 0]] * 30, classes=2)[1]
    for found, n in ((score.precision, 15), (score.recall, 18)):
        assert (found.low, found.high) == exactly(binomtest(14, n).proportion_ci(method="wilsoncc"))


def test_a_class_that_one_rater_never_used():
    _, missed, unused = class_scores([[0, 0], [0, 1], [2, MISSING]], classes=3)
    assert "rater never" in missed.precision.reason
    assert missed.recall.value == 0 < missed.recall.high
    assert "reference never" in unused.recall.reason
    assert isinstance(class_scores([], classes=1)[0].precision, Undefined)


def test_strata_by_the_judges_label_settle_its_precision_but_not_its_recall():
    ratings, chances = [[1, 1]] * 100 + [[0, 0]] * 100, [0.95] * 100 + [0.05] * 100
    score = class_scores(ratings, classes=2, probabilities=chances)[1]
    assert score.precision.low == exactly(binomtest(100, 100).proportion_ci(method="wilsoncc").low)
    # Three misses in 100 judged answers would be a recall of 0.64.
    assert 0.5 < score.recall.low < 0.64
