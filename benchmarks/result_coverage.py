"""Measure the coverage of the results' 95% intervals, and the size of their 5% tests.

    python -m benchmarks.result_coverage [--samples N] [--part NAME] [--each]

Data are simulated from models whose true values are known. A sample without an interval is left
out, and counted. A row sums up several settings; --each prints them all.
"""

import argparse
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import product

import numpy as np
from numpy.random import Generator
from scipy.optimize import brentq
from scipy.special import expit, logit, roots_hermitenorm
from scipy.stats import pearsonr, spearmanr

from core.stats.correlation import pearson, spearman
from core.stats.estimate import Estimate, Undefined
from core.stats.multiplicity import holm
from core.stats.odds_ratios import Clustering, Effect, odds_ratios
from core.stats.paired_tests import sign_flip_p
from core.stats.ranks import mann_whitney, mean_gap
from core.stats.ratings import Floats, Integers
from core.stats.tally import Tally

SHARES = (0.01, 0.05, 0.5, 0.95, 0.99)
LIKENESSES = (0.05, 0.5, 0.9)  # the correlation of two rows in one cluster
SIDES = ((0.01, 0.01), (0.01, 0.1), (0.5, 0.5), (0.3, 0.7), (0.02, 0.98), (0.9, 0.99))
LAYOUTS = {
    "single rows": [np.full(20, 1), np.full(100, 1)],
    "repeats": [np.full(20, 5), np.full(100, 5)],
    "3 to 8 clusters": [np.full(3, 20), np.full(8, 20)],
    "very unequal clusters": [
        np.ceil(100 / np.arange(1, 41)).astype(int),
        np.repeat([50, 1], [4, 60]),
    ],
}


@dataclass(frozen=True)
class Result:
    row: str
    setting: str
    rate: float  # of intervals that held the truth, or of tests that rejected it
    undefined: float = 0.0


def coverage(
    row: str, setting: str, estimates: Iterable[Estimate | Undefined], truth: float
) -> Result:
    given = list(estimates)
    held = [each.low <= truth <= each.high for each in given if isinstance(each, Estimate)]
    return Result(row, setting, float(np.mean(held)), 1 - len(held) / len(given))


def size(row: str, setting: str, p_values: Iterable[float | None]) -> Result:
    given = list(p_values)
    rejected = [p <= 0.05 for p in given if p is not None]
    return Result(f"Size: {row}", setting, float(np.mean(rejected)), 1 - len(rejected) / len(given))


def rows_of(sizes: Integers, samples: int) -> tuple[Integers, Integers]:
    """The sample and the cluster of each row."""
    clusters = np.repeat(np.arange(len(sizes)), sizes)
    return np.repeat(np.arange(samples), len(clusters)), np.tile(clusters, samples)


def chances(random: Generator, share: float, likeness: float, shape: tuple[int, ...]) -> Floats:
    strength = 1 / likeness - 1
    return random.beta(share * strength, (1 - share) * strength, shape)


def shares(random: Generator, samples: int) -> Iterator[Result]:
    for name, layouts in LAYOUTS.items():
        likenesses = (0.5,) if name == "single rows" else LIKENESSES  # one row has no likeness
        for sizes, share, likeness in product(layouts, SHARES, likenesses):
            sample, cluster = rows_of(sizes, samples)
            chance = chances(random, share, likeness, (samples, len(sizes)))[sample, cluster]
            found = Tally(sample, samples, cluster).shares(random.random(len(chance)) < chance)
            setting = f"{len(sizes)} clusters, share {share}, likeness {likeness}"
            yield coverage(f"Rate, {name}", setting, (each.estimate for each in found), share)


def weighted_shares(random: Generator, samples: int) -> Iterator[Result]:
    """Half of the rows come from each of two strata, one of which is far larger."""
    strata = {
        "weights unrelated to the outcome": [(share, share) for share in SHARES],
        "weights tied to the outcome": [(0.9, 0.01), (0.9, 0.05), (0.5, 0.02), (0.1, 0.99)],
    }
    for name, pairs in strata.items():
        for pair, n, heavy, repeats in product(pairs, (40, 200), (3, 20), (1, 3)):
            sample, cluster = rows_of(np.full(n, repeats), samples)
            stratum = random.integers(2, size=(samples, n))
            light_chance, heavy_chance = (chances(random, p, 0.5, stratum.shape) for p in pair)
            chance = np.where(stratum, heavy_chance, light_chance)[sample, cluster]
            weights = np.where(stratum, float(heavy), 1.0)[sample, cluster]
            tally = Tally(sample, samples, cluster, weights)
            found = tally.shares(random.random(len(chance)) < chance)
            truth = (pair[0] + heavy * pair[1]) / (1 + heavy)
            setting = f"{n} x {repeats}, shares {pair}, weights 1 and {heavy}"
            yield coverage(f"Rate, {name}", setting, (each.estimate for each in found), truth)


def differences(random: Generator, samples: int) -> Iterator[Result]:
    for name, layouts in {**LAYOUTS, "weights": LAYOUTS["single rows"]}.items():
        for sizes, sides, paired in product(layouts, SIDES, (True, False)):
            sample, cluster = (np.tile(each, 2) for each in rows_of(sizes, samples))
            second = np.arange(len(sample)) >= len(sample) // 2
            shape = (samples, len(sizes))
            by_side = np.array([chances(random, side, 0.5, shape) for side in sides])
            if paired:  # In half of the clusters, the sides are as alike as their shares allow.
                hardness, alike = random.random(shape), random.random(shape) < 0.5
                by_side = np.where(alike, hardness < np.reshape(sides, (2, 1, 1)), by_side)
            hits = random.random(len(sample)) < by_side[second.astype(int), sample, cluster]
            weights = None
            if name == "weights":
                weights = random.choice([1.0, 10.0], shape)[sample, cluster]
            tally = Tally(sample, samples, cluster if paired else 2 * cluster + second, weights)
            setting = f"{len(sizes)} clusters, shares {sides}, {'' if paired else 'un'}paired"
            found = tally.differences(hits, ~second, second)
            yield coverage(f"Difference, {name}", setting, found, sides[1] - sides[0])


def paired_tests(random: Generator, samples: int) -> Iterator[Result]:
    for name, layouts in LAYOUTS.items():
        for sizes, share in product(layouts, (0.02, 0.2, 0.5)):
            first, second = random.binomial(
                sizes, chances(random, share, 0.5, (2, samples, len(sizes)))
            )
            p_values = [sign_flip_p(nets) for nets in (second - first) / 5]
            setting = f"{name}, {len(sizes)} clusters, share {share}"
            yield size("McNemar and sign flips", setting, p_values)
    families = random.random((samples, 20)).tolist()
    least = (min(p for p in holm(family) if p is not None) for family in families)
    yield size("Holm, any of 20 tests", "independent", least)


def average_log_odds(center: float, spread: float) -> float:
    """Those of the mean chance, when log odds are normal: what a regression on all rows fits."""
    nodes, masses = roots_hermitenorm(60)
    return float(logit(np.average(expit(center + spread * nodes), weights=masses)))


def center_for(log_odds: float, spread: float) -> float:
    return float(brentq(lambda center: average_log_odds(center, spread) - log_odds, -15, 15))


def model_effects(
    random: Generator, samples: int, some: int, count: int, base: float, ratio: float, spread: float
) -> list[dict[Clustering, Effect]]:
    """Models differ at random, and the factor is a property of `some` of `count` models."""
    tier = np.arange(100) % 2
    models, items = np.divmod(np.arange(count * len(tier)), len(tier))
    factor = (models < some).astype(int)
    odds = logit(base) + np.log(ratio) * np.array([[0], [1]]) + np.array([-0.5, 0.5])
    centers = np.vectorize(center_for)(odds, spread)[factor, tier[items]]
    found = []
    for _ in range(samples):
        chance = expit(centers + random.normal(0, spread, count)[models])
        hits = random.random(len(chance)) < chance
        result = odds_ratios(hits, factor, 0, [tier[items]], items=items, models=models)
        found.append(result.effects[1])
    return found


def odds_by_model(random: Generator, samples: int) -> Iterator[Result]:
    for (some, count), (base, ratio), spread in product(
        ((4, 18), (2, 10), (3, 6)), ((0.3, 1), (0.3, 5), (0.02, 3)), (0.5, 1.2)
    ):
        found = model_effects(random, samples // 4, some, count, base, ratio, spread)
        setting = f"base {base}, odds ratio {ratio}, spread {spread}"
        for name, clustering in (
            ("by model", Clustering.MODEL),
            ("by model, corrected", Clustering.MODEL_CORRECTED),
        ):
            estimates = (effects[clustering].odds_ratio for effects in found)
            yield coverage(f"Odds ratio {name}, {some} of {count}", setting, estimates, ratio)
        if (some, count) == (4, 18):
            estimates = (effects[Clustering.ITEM].odds_ratio for effects in found)
            yield coverage("Odds ratio by item, where models differ", setting, estimates, ratio)
        if ratio == 1:
            p_values = (effects[Clustering.MODEL_CORRECTED].p_value for effects in found)
            yield size("odds ratio by model, corrected", f"{some} of {count}, {setting}", p_values)


def item_effects(
    random: Generator, samples: int, some: int, base: float, ratio: float, heavy: float
) -> list[Effect]:
    """Items differ at random, and the factor is a property of `some` of 100 items."""
    items = np.repeat(np.arange(100), 10)
    factor = (items < some).astype(int)
    centers = np.vectorize(center_for)(logit(base) + np.log(ratio) * np.arange(2), 1.0)[factor]
    found = []
    for _ in range(samples):
        chance = expit(centers + random.normal(size=100)[items])
        hits, weights = random.random(len(items)) < chance, random.choice([1, heavy], len(items))
        result = odds_ratios(hits, factor, 0, [], items=items, models=0 * items, weights=weights)
        found.append(result.effects[1][Clustering.ITEM])
    return found


def odds_by_item(random: Generator, samples: int) -> Iterator[Result]:
    for some, (base, ratio), heavy in product(
        (50, 15, 5), ((0.3, 1), (0.03, 3), (0.9, 3)), (1.0, 5.0)
    ):
        found = item_effects(random, samples // 4, some, base, ratio, heavy)
        setting = f"base {base}, odds ratio {ratio}, weights 1 and {heavy}"
        estimates = (effect.odds_ratio for effect in found)
        yield coverage(f"Odds ratio by item, {some} of 100", setting, estimates, ratio)
        if ratio == 1 and some == 50:
            yield size("odds ratio by item, 50 of 100", setting, (e.p_value for e in found))


def groups(random: Generator, samples: int) -> Iterator[Result]:
    draws: dict[str, Callable[[int], Floats]] = {
        "normal": lambda n: random.normal(size=n),
        "skewed": lambda n: random.beta(0.5, 5, n),
        "tied": lambda n: random.binomial(10, 0.2, n) / 10,
    }
    for name, draw in draws.items():
        for m, n in ((4, 4), (4, 14), (12, 12), (40, 60)):
            tests = [mann_whitney(draw(m), draw(n)) for _ in range(samples)]
            setting = f"{name}, {m} and {n}"
            yield coverage("Hodges-Lehmann shift", setting, (test.shift for test in tests), 0)
            yield size("Mann-Whitney", setting, (test.p_value for test in tests))
    for n in (3, 8, 30):
        gaps = [mean_gap(draws["normal"](n)) for _ in range(samples)]
        yield coverage("Mean gap, normal", f"{n} values", gaps, 0)
        gaps = [mean_gap(draws["skewed"](n)) for _ in range(samples)]
        yield coverage("Mean gap, skewed", f"{n} values", gaps, 0.5 / 5.5)


def correlations(random: Generator, samples: int) -> Iterator[Result]:
    for n, rho in product((4, 6, 10, 30), (0, 0.5, 0.9, 0.98)):
        x, noise = random.normal(size=(2, samples, n))
        y = rho * x + np.sqrt(1 - rho**2) * noise
        setting = f"{n} points, correlation {rho}"
        for name, method, truth in (
            ("Pearson", pearson, rho),
            ("Spearman", spearman, 6 / np.pi * np.arcsin(rho / 2)),
        ):
            found = list(map(method, x, y))
            yield coverage(f"{name}, normal", setting, (each.estimate for each in found), truth)
            if not rho:
                yield size(name, setting, (each.p_value for each in found))


def correlations_of_rates(random: Generator, samples: int) -> Iterator[Result]:
    """Rates are seldom normal. The truth is the correlation of 200,000 points."""
    shapes: dict[str, Callable[[Floats], Floats]] = {
        "rates from 0 to 1": lambda z: expit(1.5 * z),
        "skewed rates": lambda z: expit(z - 3),
        "rates that are mostly 0": lambda z: np.maximum(0, z - 0.5) / 10,
    }

    def normals(rho: float, shape: tuple[int, ...]) -> Floats:
        x, noise = random.normal(size=(2, *shape))
        return np.array([x, rho * x + np.sqrt(1 - rho**2) * noise])

    for (kind, shape), rho in product(shapes.items(), (0, 0.5, 0.9)):
        population = shape(normals(rho, (200_000,)))
        for name, method, reference in (
            ("Pearson", pearson, pearsonr),
            ("Spearman", spearman, spearmanr),
        ):
            truth = reference(*population).statistic
            for n in (6, 12, 30):
                found = list(map(method, *shape(normals(rho, (samples // 4, n)))))
                setting = f"{n} points, underlying correlation {rho}"
                yield coverage(f"{name}, {kind}", setting, (e.estimate for e in found), truth)
                if not rho:
                    p_values = (each.p_value for each in found)
                    yield size(f"{name}, rates", f"{kind}, {n} points", p_values)


PARTS = {
    part.__name__: part
    for part in (
        shares,
        weighted_shares,
        differences,
        odds_by_item,
        odds_by_model,
        groups,
        correlations,
        correlations_of_rates,
        paired_tests,
    )
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--samples", type=int, default=2000, help="slow parts take a quarter")
    parser.add_argument("--part", choices=PARTS, action="append")
    parser.add_argument("--each", action="store_true")
    options = parser.parse_args()
    rows = defaultdict(list)
    for name in options.part or PARTS:
        for result in PARTS[name](
            np.random.default_rng(zlib.crc32(name.encode())), options.samples
        ):
            rows[result.row].append(result)
    print("| What | Settings | Lowest | Mean | Highest | Most undefined |\n|" + "---|" * 6)
    for row, results in rows.items():
        rates = [result.rate for result in results]
        figures = (min(rates), np.mean(rates), max(rates), max(r.undefined for r in results))
        print(f"| {row} | {len(rates)} | " + " | ".join(f"{100 * f:.1f}" for f in figures) + " |")
        if options.each:
            for result in results:
                print(f"    {result.rate:.1%} ({result.undefined:.0%} undefined) {result.setting}")


if __name__ == "__main__":
    main()
