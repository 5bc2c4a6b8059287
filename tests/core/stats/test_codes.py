import numpy as np
import pytest

from core.stats.codes import Runs, renumber, row_weights, sort_codes


@pytest.mark.parametrize("step", [1, 3, 10**6, 2**57], ids=["full", "gaps", "sparse", "huge"])
def test_codes_are_numbered_and_sorted_as_numpy_would(step):
    codes = np.random.default_rng(1).integers(40, size=300) * step
    distinct, places = np.unique(codes, return_inverse=True)
    np.testing.assert_equal(renumber(codes), (distinct, places))
    order, *rest = sort_codes(codes)
    np.testing.assert_equal(np.sort(order), np.arange(300))
    np.testing.assert_equal(rest, [distinct, np.sort(places)])
    np.testing.assert_equal(codes[order], np.sort(codes))


def test_a_negative_code_is_refused():
    with pytest.raises(ValueError, match="negative"):
        renumber(np.array([0, -1]))


def test_empty_runs_sum_to_nothing_and_long_ones_do_not_overflow():
    runs = Runs(np.array([0, 300, 0, 2, 0]))
    assert runs.sum(np.ones(302, dtype=bool)).tolist() == [0, 300, 0, 2, 0]


@pytest.mark.parametrize("weights", [[1, 0], [1, -1], [1, np.nan], [1, np.inf], [1]])
def test_unusable_weights_are_refused(weights):
    with pytest.raises(ValueError, match="weights must"):
        row_weights(np.array(weights, dtype=float), 2)
