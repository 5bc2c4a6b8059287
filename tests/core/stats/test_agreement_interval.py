from functools import partial

import numpy as np
import pytest
from scipy.stats import binomtest

from benchmarks.interval_coverage import Setting, measure
from core.stats import disagreement
from core.stats.agreement import MISSING, cohen_kappa, fleiss_kappa

MIXED = np.array([[0, 0]] * 50 + [[1, 1]] * 30 + [[2, 2]] * 8 + [[0, 1]] * 9 + [[2, 0]] * 3)


def width(estimate):
    return estimate.high - estimate.low


@pytest.mark.parametrize(("agree", "differ"), [(20, 0), (96, 4), (160, 40)])
def test_two_even_classes_give_wilsons_interval_for_percent_agreement(agree, differ):
    # Kappa is then 2p - 1. With no disagreement, this is what keeps the interval open.
    kappa = cohen_kappa([[0, 0], [1, 1]] * (agree // 2) + [[0, 1], [1, 0]] * (differ // 2))
    wilson = binomtest(agree, agree + differ).proportion_ci(method="wilsoncc")
    assert (kappa.low, kappa.high) == pytest.approx((2 * wilson.low - 1, 2 * wilson.high - 1))


def test_perfect_agreement_has_no_asymptotic_interval():
    kappa = cohen_kappa([[0, 0], [1, 1]] * 10)
    assert (kappa.value, kappa.high, kappa.asymptotic) == (1, 1, None)


def test_a_large_sample_gives_the_asymptotic_interval():
    kappa = cohen_kappa(np.tile(MIXED, (200, 1)))
    assert (kappa.low, kappa.high) == pytest.approx(kappa.asymptotic, abs=0.0005)


@pytest.mark.parametrize("coefficient", [cohen_kappa, fleiss_kappa])
@pytest.mark.parametrize("ratings", [MIXED, MIXED[:88]], ids=["mixed", "perfect"])
def test_copies_within_a_cluster_add_nothing(coefficient, ratings):
    copies = np.repeat(ratings, 5, axis=0)
    clustered = coefficient(copies, clusters=np.arange(len(copies)) // 5)
    assert clustered.as_json() == pytest.approx(coefficient(ratings).as_json())
    assert width(coefficient(copies)) < width(clustered) / 2


def test_clusters_of_one_are_no_clusters():
    assert cohen_kappa(MIXED, clusters=np.arange(100) * 7) == cohen_kappa(MIXED)


def test_unrelated_items_in_a_cluster_cost_little():
    ratings = np.random.default_rng(0).permutation(np.tile(MIXED, (20, 1)))
    clustered = cohen_kappa(ratings, clusters=np.arange(2000) // 4)
    assert 1 <= width(clustered) / width(cohen_kappa(ratings)) < 1.15


def test_one_cluster_gives_the_value_and_rules_nothing_out():
    kappa = cohen_kappa(MIXED, clusters=[3] * 100)
    assert kappa.as_json() == {"value": cohen_kappa(MIXED).value, "low": -1, "high": 1}


@pytest.mark.parametrize(
    "fit",
    [disagreement.fleiss, disagreement.krippendorff, partial(disagreement.gwet, classes=4)],
    ids=["fleiss", "alpha", "ac1"],
)
def test_influence_is_what_adding_an_item_does(fit):
    rows = np.array([[0, 0, 0, 0], [0, 1, MISSING, MISSING], [1, 1, 2, MISSING], [0, 0, 0, 2]])
    table = np.tile(rows, (2000, 1))
    base, more = fit(table, np.ones(8000)), np.ones(8001)
    changes = [(fit(np.vstack([table, row]), more).ratio - base.ratio) * len(table) for row in rows]
    assert base.influence[:4] == pytest.approx(changes, abs=0.002)


@pytest.mark.parametrize(
    "setting",
    [
        Setting(50, (0.5, 0.5), 0.6),
        Setting(50, (0.6, 0.3, 0.1), 0.97),
        Setting(50, (0.95, 0.05), 0.5),
        Setting(50, (0.8, 0.2), 0.2, raters=8, errors="hard", missing=0.4),
        Setting(200, (0.8, 0.2), 0.8, cluster_size=4, copies=0.8),
    ],
    ids=["even", "near one", "rare class", "missing", "clusters"],
)
def test_coverage(setting):
    for result in measure(setting, samples=400):
        assert result.coverage >= 0.93, result


def test_little_wider_than_walds_where_walds_works():
    for result in measure(Setting(150, (0.6, 0.3, 0.1), 0.6), samples=50):
        assert result.width < 1.12 * result.wald_width, result
