import numpy as np
import pytest

from core.stats.agreement import cohen_kappa
from core.stats.planning import items_needed

MIXED = np.array([[0, 0]] * 50 + [[1, 1]] * 30 + [[2, 2]] * 8 + [[0, 1]] * 9 + [[2, 0]] * 3)


def width(estimate):
    return estimate.high - estimate.low


@pytest.mark.parametrize("wanted", [0.1, 0.04])
@pytest.mark.parametrize("size", [1, 4])
@pytest.mark.parametrize("chances", [np.ones(100), np.where(MIXED[:, 0], 1, 0.2)])
def test_labelling_that_many_gives_about_that_width(wanted, size, chances):
    rows = np.repeat(np.arange(100), size)
    needed = items_needed(MIXED[rows], wanted, clusters=rows, probabilities=chances[rows])
    clusters = np.arange(needed) // size
    rows = np.random.default_rng(0).integers(100, size=needed)[clusters]
    got = cohen_kappa(MIXED[rows], clusters=clusters, probabilities=chances[rows])
    assert width(got) == pytest.approx(wanted, rel=0.15)


def test_perfect_agreement_is_not_counted_on_to_last():
    needed = items_needed([[0, 0], [1, 1]] * 25, 0.05)
    # One disagreement in 100 would have gone unseen in most samples of 50.
    ratings = np.resize([[0, 0], [1, 1]] * 49 + [[0, 0], [0, 1]], (needed, 2))
    assert width(cohen_kappa(ratings)) == pytest.approx(0.05, rel=0.15)


def test_an_interval_that_is_narrow_enough_needs_no_more():
    now = width(cohen_kappa(MIXED))
    assert items_needed(MIXED, now) == items_needed(MIXED, 2) == 100
    assert 100 < items_needed(MIXED, 0.98 * now) < 110


def test_no_plan_says_why():
    assert "same label" in items_needed([[0, 0]] * 9, 0.1).reason
    assert "one prompt" in items_needed(MIXED, 0.1, clusters=[0] * 100).reason
    assert "billion" in items_needed(MIXED, 1e-9).reason
    with pytest.raises(ValueError, match="above 0"):
        items_needed(MIXED, 0)
