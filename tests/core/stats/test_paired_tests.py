import numpy as np
import pytest
from scipy.stats import permutation_test
from statsmodels.stats.contingency_tables import mcnemar
from statsmodels.stats.multitest import multipletests

from core.stats.multiplicity import holm
from core.stats.paired_tests import exact_mcnemar, sign_flip_p


def chances_of_totals(sizes):
    """The totals that whole nets of these sizes can have, and the chance of each."""
    chances = np.ones(1)
    for size in sizes:
        chances = np.convolve(chances, [0.5, *[0] * (size - 1), 0.5])
    return 2 * np.arange(len(chances)) - sum(sizes), chances


@pytest.mark.parametrize(("b", "c"), [(0, 0), (0, 1), (0, 6), (5, 5), (12, 3), (400, 650)])
def test_mcnemar_is_that_of_statsmodels(b, c):
    expected = mcnemar([[9, b], [c, 9]], exact=True).pvalue
    assert exact_mcnemar(b, c) == pytest.approx(expected, rel=1e-9, abs=0)
    nets = np.repeat([-0.2, 0.2, 0], [b, c, 9])
    assert sign_flip_p(nets) == pytest.approx(expected, rel=1e-9, abs=0)


@pytest.mark.parametrize(
    "nets", [[1, 2, 3, 4, 5, 6], [3, -1, 2, 2, 0, -2, 5, 1, 1], [-4, -4, 1, -2, -3], [1, 2, -3]]
)
def test_sign_flips_are_scipys_permutation_test(nets):
    expected = permutation_test((nets,), np.sum, permutation_type="samples").pvalue
    assert sign_flip_p(np.array(nets) / 3) == pytest.approx(expected)


@pytest.mark.parametrize(("clusters", "tolerance"), [(24, 1e-12), (25, 0.005), (200, 0.002)])
def test_many_sign_flips_are_near_the_exact_count(clusters, tolerance):
    sizes = np.resize([1, 2, 1, 3, 5], clusters)
    nets = np.where(np.arange(clusters) < clusters / 2 - np.sqrt(clusters), -sizes, sizes)
    totals, chances = chances_of_totals(sizes)
    expected = chances[np.abs(totals) >= abs(nets.sum())].sum()
    assert 0.01 < expected < 0.2
    assert sign_flip_p(nets / 5) == pytest.approx(expected, abs=tolerance)


def test_nets_of_nearly_one_size_are_not_rejected_too_often():
    for ones in range(25, 60):
        totals, chances = chances_of_totals([1] * ones)
        size = sum(
            chance / 2
            for up, chance in enumerate(chances)
            for last in (-2, 2)
            if sign_flip_p(np.repeat([1.0, -1.0, last], [up, len(totals) - 1 - up, 1])) <= 0.05
        )
        assert size <= 0.05


def test_rounding_errors_are_no_difference():
    assert sign_flip_p(np.full(30, 0.1 + 0.2 - 0.3)) == 1
    assert sign_flip_p(np.zeros(0)) == 1


def test_holm_is_that_of_statsmodels_and_skips_missing_tests():
    p_values = [0.04, 0.001, 0.011, 0.6, 0.011, 0.012, 0.0, 1.0]
    expected = multipletests(p_values, method="holm")[1]
    assert holm([None, *p_values, None]) == pytest.approx([None, *expected, None])
    assert holm([]) == []


def test_impossible_inputs_are_refused():
    with pytest.raises(ValueError, match="negative"):
        exact_mcnemar(-1, 3)
    with pytest.raises(ValueError, match="finite"):
        sign_flip_p(np.array([1, np.nan]))
    for p in (-0.1, 1.1, float("nan")):
        with pytest.raises(ValueError, match="between 0 and 1"):
            holm([0.5, p])
