"""Measure how often the 95% intervals for agreement hold the true value, beside Wald's.

    python -m benchmarks.interval_coverage [--samples N] [--group NAME] [--each]

Labels are simulated from models whose true coefficients are known exactly. A sample in which the
coefficients are undefined has no interval, and is left out.
"""

import argparse
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import product
from typing import Literal

import numpy as np

from core.stats import disagreement
from core.stats.agreement_interval import score_interval, wald_interval
from core.stats.ratings import MISSING, Floats, Integers, is_rated, rated_clusters

SHARES = [(0.5, 0.5), (0.8, 0.2), (0.95, 0.05), (0.6, 0.3, 0.1), (0.9, 0.05, 0.03, 0.01, 0.01)]
TIER_SHARES = [
    (0.6, 0.35, 0.05),
    (0.3, 0.3, 0.3, 0.1),
    (0.5, 0.3, 0.17, 0.03),
    (0.85, 0.05, 0.05, 0.05),
]
TARGET = 0.93
POWERS = {"linear": 1, "quadratic": 2}


@dataclass(frozen=True)
class Setting:
    items: int
    shares: tuple[float, ...]
    strength: float  # the true kappa; for "lenient", the share of other classes the judge catches
    raters: int = 2
    # slips: each rater guesses now and then. hard: on some items, all raters guess.
    # lenient: the second of two raters falls back on the first class, as a weak judge does.
    # For ordered classes, the second rater keeps the class with chance `strength`, or else goes
    # near: one up or down. strict: one up. mixed: as near, but one time in five guesses.
    errors: Literal["slips", "hard", "lenient", "near", "strict", "mixed"] = "slips"
    missing: float = 0.0
    cluster_size: int = 1
    copies: float = 0.0  # the chance that an item repeats its cluster's labels
    uneven: bool = False  # cluster sizes vary, around cluster_size


@dataclass(frozen=True)
class Result:
    coefficient: str
    coverage: float
    width: float
    wald_coverage: float
    wald_width: float


def grid() -> Iterator[tuple[str, Setting]]:
    for items, shares, kappa in product((50, 150, 450), SHARES, (0, 0.3, 0.6, 0.8, 0.95, 0.99)):
        yield f"2 raters, {items} items", Setting(items, shares, kappa)
    for items, shares, caught in product((50, 450), SHARES, (0.2, 0.6, 0.9)):
        yield "lenient judge", Setting(items, shares, caught, errors="lenient")
    for shares, kappa in product(SHARES, (0.2, 0.6, 0.95)):
        for errors in ("slips", "hard"):
            yield "3 raters", Setting(50, shares, kappa, 3, errors)
            yield "8 raters, 40% missing", Setting(50, shares, kappa, 8, errors, missing=0.4)
        yield "30 raters", Setting(50, shares, kappa, 30)
        for copies in (0.0, 0.8):
            yield "50 clusters of 5", Setting(250, shares, kappa, cluster_size=5, copies=copies)
        yield "10 clusters of 5", Setting(50, shares, kappa, cluster_size=5, copies=0.8)
        yield (
            "uneven clusters",
            Setting(250, shares, kappa, cluster_size=5, copies=0.8, uneven=True),
        )
        yield "2 raters, 20 items", Setting(20, shares, kappa)
    # The hardest kind found: kappa rests on one or two items that all raters put in a rare class.
    for items, raters in product((50, 150), (8, 20)):
        yield "rare unanimous items", Setting(items, (0.9, 0.1), 0.3, raters, "hard")


def ordered_grid() -> Iterator[tuple[str, Setting]]:
    kinds = ("slips", "near", "strict", "mixed")
    for shares, strength, errors in product(TIER_SHARES, (0.3, 0.7, 0.95), kinds):
        setting = partial(Setting, shares=shares, strength=strength, errors=errors)
        for items in (15, 60, 300):
            yield f"weighted, {items} items", setting(items)
        for items, size in ((15, 3), (60, 6), (300, 3)):
            group = f"weighted, {items // size} clusters of {size}"
            yield group, setting(items, cluster_size=size, copies=0.8)


def pair_chances(setting: Setting) -> Floats:
    """The chance of each pair of labels from two raters, classes x classes."""
    shares = np.array(setting.shares)
    same = np.eye(len(shares))
    guess = np.tile(shares, (len(shares), 1))
    up, down = np.eye(len(shares), k=1), np.eye(len(shares), k=-1)
    near = (up + down) / (up + down).sum(axis=1, keepdims=True)
    up[-1, -1] = 1
    moves = {"slips": guess, "near": near, "strict": up, "mixed": 0.8 * near + 0.2 * guess}
    second = setting.strength * same + (1 - setting.strength) * moves[setting.errors]
    return shares[:, None] * second


def draw_labels(setting: Setting, count: int, rng: np.random.Generator) -> Integers:
    """Complete ratings of `count` independent items."""
    if setting.errors in ("near", "strict", "mixed"):
        chances = pair_chances(setting)
        cells = rng.choice(chances.size, count, p=chances.ravel())
        return np.column_stack(np.unravel_index(cells, chances.shape))
    guess = partial(rng.choice, len(setting.shares), p=setting.shares)
    truth = guess(size=(count, 1))
    shape = (count, setting.raters)
    if setting.errors == "lenient":
        return np.hstack([truth, np.where(rng.random((count, 1)) < setting.strength, truth, 0)])
    if setting.errors == "hard":
        knows = rng.random((count, 1)) < setting.strength
    else:
        knows = rng.random(shape) < np.sqrt(setting.strength)
    return np.where(knows, truth, guess(size=shape))


def draw_samples(setting: Setting, samples: int) -> Iterator[tuple[Integers, Integers]]:
    """Tables of ratings, with their clusters. Each setting has a fixed seed of its own."""
    rng = np.random.default_rng(zlib.crc32(repr(setting).encode()))
    clusters = np.arange(setting.items) // setting.cluster_size
    if setting.uneven:
        count = clusters[-1] + 1
        clusters = rng.choice(count, setting.items, p=rng.dirichlet(np.ones(count)))
    own, shared = draw_labels(setting, 2 * samples * setting.items, rng).reshape(
        2, samples, setting.items, setting.raters
    )
    repeats = rng.random((samples, setting.items, 1)) < setting.copies
    tables = np.where(repeats, shared[:, clusters], own)
    tables[rng.random(tables.shape) < setting.missing] = MISSING
    return ((table, clusters) for table in tables)


def true_values(setting: Setting) -> dict[str, float]:
    first: Floats = np.array(setting.shares)
    second = first
    observed = (1 - setting.strength) * (1 - first @ first)
    if setting.errors == "lenient":
        second = first * setting.strength
        second[0] += 1 - setting.strength
        observed = (1 - setting.strength) * (1 - first[0])
    pooled = 1 - np.sum(((first + second) / 2) ** 2)
    chance = {"Fleiss": pooled, "alpha": pooled, "AC1": 1 - pooled / (len(first) - 1)}
    if setting.raters == 2:
        chance = {"Cohen": 1 - np.sum(first * second), **chance}
    return {name: float(1 - observed / expected) for name, expected in chance.items()}


def true_weighted_values(setting: Setting) -> dict[str, float]:
    pairs = pair_chances(setting)
    by_chance = np.outer(pairs.sum(axis=1), pairs.sum(axis=0))
    apart = np.abs(np.subtract(*np.indices(pairs.shape)))
    return {
        name: float(1 - np.sum(pairs * apart**power) / np.sum(by_chance * apart**power))
        for name, power in POWERS.items()
    }


def measure(setting: Setting, samples: int, *, ordered: bool = False) -> list[Result]:
    classes = len(setting.shares)
    fits: dict[str, Callable[[Integers, Floats], disagreement.Disagreement]] = {
        "Cohen": disagreement.cohen,
        "Fleiss": disagreement.fleiss,
        "alpha": disagreement.krippendorff,
        "AC1": partial(disagreement.gwet, classes=classes),
        **{
            name: partial(disagreement.weighted_cohen, classes=classes, power=power)
            for name, power in POWERS.items()
        },
    }
    truths = true_weighted_values(setting) if ordered else true_values(setting)
    limits = defaultdict(list)
    for table, clusters in draw_samples(setting, samples):
        rated = is_rated(table)
        table, clusters = table[rated], rated_clusters(clusters, rated)
        if np.ptp(table[table != MISSING]) == 0:
            continue
        for name in truths:
            fit = fits[name](table, np.ones(len(table)))
            wald = wald_interval(fit, clusters, 0.95) or (fit.coefficient, fit.coefficient)
            limits[name].append((*score_interval(fit, clusters, 0.95), *wald))
    results = []
    for name, truth in truths.items():
        low, high, wald_low, wald_high = np.clip(limits[name], -1, 1).T
        results.append(Result(name, *_score(low, high, truth), *_score(wald_low, wald_high, truth)))
    return results


def _score(low: Floats, high: Floats, truth: float) -> tuple[float, float]:
    return float(np.mean((low <= truth) & (truth <= high))), float(np.mean(high - low))


def describe(setting: Setting, result: Result) -> str:
    return (
        f"{result.coefficient}: covers {result.coverage:.1%}, width {result.width:.3f}; "
        f"Wald {result.wald_coverage:.1%}, width {result.wald_width:.3f}; {setting}"
    )


def summary_row(group: str, results: list[Result]) -> str:
    ours = np.array([(result.coverage, result.width) for result in results])
    wald = np.array([(result.wald_coverage, result.wald_width) for result in results])
    cells = [group, f"{np.sum(ours[:, 0] < TARGET)} of {len(results)}"]
    for coverage, width in (ours.T, wald.T):
        cells += [f"{coverage.min():.1%}", f"{coverage.mean():.1%}", f"{width.mean():.3f}"]
    return f"| {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description="Coverage of the intervals for agreement.")
    parser.add_argument("--samples", type=int, default=2000, help="samples per setting")
    parser.add_argument("--group", default="", help="only the groups whose name holds this text")
    parser.add_argument("--each", action="store_true", help="list every case, not only shortfalls")
    options = parser.parse_args()

    groups = defaultdict(list)
    for ordered, cases in ((False, grid()), (True, ordered_grid())):
        for group, setting in cases:
            if options.group in group:
                for result in measure(setting, options.samples, ordered=ordered):
                    groups[group].append(result)
                    if options.each or result.coverage < TARGET:
                        print(describe(setting, result), flush=True)
    print(f"\n| Group | Under {TARGET:.0%} | Lowest | Mean | Width | Wald: lowest | Mean | Width |")
    print("|---" * 8 + "|")
    for group, results in groups.items():
        print(summary_row(group, results))


if __name__ == "__main__":
    main()
