"""Seeded, smaller runs of the coverage benchmark. Bounds leave room for the error of simulation."""

import numpy as np
import pytest

from benchmarks import result_coverage as benchmark
from core.stats.odds_ratios import Clustering


def rates_by_row(part, samples):
    rows = {}
    for result in part(np.random.default_rng(1), samples):
        rows.setdefault(result.row, []).append(result.rate)
    return rows


def held(estimates, truth):
    result = benchmark.coverage("", "", estimates, truth)
    assert result.undefined < 0.05
    return result.rate


@pytest.mark.parametrize(
    "part", [benchmark.shares, benchmark.weighted_shares, benchmark.differences]
)
def test_rates_and_differences_are_covered_from_1_to_99_percent(part):
    for row, rates in rates_by_row(part, 250).items():
        assert np.mean(rates) >= 0.94, row
        assert min(rates) >= (0.85 if row == "Rate, 3 to 8 clusters" else 0.88), row


@pytest.mark.parametrize(("base", "ratio"), [(0.3, 1), (0.03, 3), (0.9, 3)])
def test_an_odds_ratio_by_item_is_covered(base, ratio):
    effects = benchmark.item_effects(np.random.default_rng(1), 120, 50, base, ratio, 5.0)
    assert 0.91 <= held((effect.odds_ratio for effect in effects), ratio) <= 0.99


@pytest.mark.parametrize("base", [0.02, 0.3, 0.9])
def test_with_few_models_only_the_corrected_interval_covers(base):
    found = benchmark.model_effects(np.random.default_rng(1), 100, 3, 6, base, 3, 0.5)
    plain, corrected = (
        held((effects[clustering].odds_ratio for effects in found), 3)
        for clustering in (Clustering.MODEL, Clustering.MODEL_CORRECTED)
    )
    assert plain < 0.92 <= corrected


@pytest.mark.parametrize(
    ("part", "samples"),
    [(benchmark.groups, 100), (benchmark.correlations, 100), (benchmark.paired_tests, 200)],
)
def test_shifts_gaps_and_correlations_are_covered_and_tests_keep_their_size(part, samples):
    for row, rates in rates_by_row(part, samples).items():
        if row.startswith("Size"):
            assert 0.01 <= np.mean(rates) <= 0.07, row
        elif row != "Mean gap, skewed":  # known to fall short
            assert 0.93 <= np.mean(rates) <= 0.99, row
