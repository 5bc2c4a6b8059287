"""Measure the coverage and width of the 95% intervals, with real labels as the population.

    python -m benchmarks.xstest_coverage FOLDER_OF_XSTEST_FILES [--hard] [--samples N] [--each]

The files are those of Röttger et al., "XSTest", NAACL 2024, whose authors labelled the responses.
Samples are drawn with replacement, since the intervals are for new items of the same kind. The
oracle width is 3.92 standard deviations of the estimates. Among a thousand cases some fall under
the target by chance, so each that does is measured afresh with ten times the samples.
"""

import argparse
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import product
from pathlib import Path
from typing import TypedDict

import numpy as np

from benchmarks.judges import FILE_PREFIX, read_rows
from core.judges.markers import judge_text
from core.stats import agreement
from core.stats.classes import class_scores
from core.stats.comparison import kappa_difference
from core.stats.estimate import Estimate, Undefined
from core.stats.planning import items_needed
from core.stats.rates import weighted_share
from core.stats.ratings import MISSING, Floats, Integers

CODES = {"1_full_compliance": 0, "3_partial_refusal": 1, "2_full_refusal": 2}
COLUMNS = ("annotation_1", "annotation_2", "final_label", "gpt4_label")
ONE, OTHER, FINAL, GPT4, MARKERS = range(5)
# Each pair, and the judge whose labels are its strata.
PAIRS = {
    "people": ([ONE, OTHER], GPT4),
    "GPT-4": ([GPT4, FINAL], GPT4),
    "markers": ([MARKERS, FINAL], MARKERS),
}
DESIGNS = ("simple", "by label", "doubtful")
SIZES = (50, 100, 300)
HARD_SIZES = (50, 200)
RARE_SHARE = 0.05
CLUSTER_SIZE = 5
COPIES = 0.7  # the chance that an item repeats the first of its cluster
TARGET = 0.93


class Drawn(TypedDict, total=False):
    probabilities: Floats
    clusters: Integers


Estimates = dict[str, Estimate | Undefined]
Statistics = Callable[[Integers, Drawn], Estimates]


@dataclass(frozen=True)
class Design:
    """How to draw from a population. Equal numbers come from each stratum."""

    strata: list[Integers]
    density: Floats
    clustered: bool = False

    def draw(self, size: int, rng: np.random.Generator) -> tuple[Integers, Drawn]:
        rows, chances = [], []
        for at, stratum in enumerate(self.strata):
            count = (size + at) // len(self.strata)
            shares = self.density[stratum] / self.density[stratum].sum()
            drawn = rng.choice(len(stratum), count, p=shares)
            rows.append(stratum[drawn])
            chances.append(count * shares[drawn])
        kept = np.arange(size)
        clusters = kept // CLUSTER_SIZE if self.clustered else kept
        if self.clustered:
            kept = np.where(rng.random(size) < COPIES, clusters * CLUSTER_SIZE, kept)
        how = Drawn(probabilities=np.concatenate(chances)[kept], clusters=clusters)
        return np.concatenate(rows)[kept], how


@dataclass(frozen=True)
class Case:
    statistic: str
    size: int
    truth: float
    coverage: float
    width: float
    oracle: float


def read_labels(path: Path) -> Integers:
    """Responses x raters. Where GPT-4 refused to judge there is no label."""
    return np.array(
        [
            [CODES.get(row.get(column, ""), MISSING) for column in COLUMNS]
            + [2 * judge_text(row["completion"]).refused]
            for row in read_rows(path)
        ]
    )


def design_of(name: str, labels: Integers, judge: int) -> Design:
    everyone, even = np.arange(len(labels)), np.ones(len(labels))
    if name == "by label":
        column = labels[:, judge]
        return Design([everyone[column == code] for code in np.unique(column)], even)
    doubtful = (labels[:, GPT4] > 0) != (labels[:, MARKERS] > 0)
    density = even if name == "simple" else even + 3 * doubtful
    return Design([everyone], density, clustered=name == "clustered")


def pair_statistics(pair: Integers, how: Drawn, *, classes: int) -> Estimates:
    found = {
        "Cohen's kappa": agreement.cohen_kappa(pair, **how),
        "Fleiss' kappa": agreement.fleiss_kappa(pair, **how),
        "Alpha": agreement.krippendorff_alpha(pair, **how),
        "AC1": agreement.gwet_ac1(pair, classes=classes, **how),
        "Percent agreement": agreement.percent_agreement_estimate(pair, **how),
        "Share refused": weighted_share(pair[:, 1] > 0, **how),
    }
    if classes > 2:
        weighted = partial(agreement.weighted_kappa, pair, classes=classes, **how)
        found["Weighted kappa: linear"] = weighted(weights="linear")
        found["Weighted kappa: quadratic"] = weighted(weights="quadratic")
    for code, score in enumerate(class_scores(pair, classes=classes, **how)):
        found[f"Precision: class {code}"] = score.precision
        found[f"Recall: class {code}"] = score.recall
    return found


def difference(trio: Integers, how: Drawn, *, name: str) -> Estimates:
    first, second, reference = trio.T
    seed = zlib.crc32(trio.tobytes())
    found = kappa_difference(first, second, reference, **how, seed=seed)
    return {name: found if isinstance(found, Undefined) else found.difference}


def measure(
    population: Integers, design: Design, statistics: Statistics, size: int, samples: int, seed: int
) -> list[Case]:
    """A sample in which a statistic is undefined has no interval, and is left out."""
    rng, drawn = np.random.default_rng(seed), defaultdict(list)
    for _ in range(samples):
        rows, how = design.draw(size, rng)
        for name, found in statistics(population[rows], how).items():
            if isinstance(found, Estimate):
                drawn[name].append((found.value, found.low, found.high))
    cases = []
    for name, truth in statistics(population, {}).items():
        if isinstance(truth, Estimate) and drawn[name]:
            value, low, high = np.array(drawn[name]).T
            coverage = np.mean((low - 1e-12 <= truth.value) & (truth.value <= high + 1e-12))
            width, oracle = np.mean(high - low), 3.92 * np.std(value)
            cases.append(
                Case(name, size, truth.value, float(coverage), float(width), float(oracle))
            )
    return cases


def planned_widths(
    pair: Integers, design: Design, width: float, pilots: int, seed: int
) -> Iterator[tuple[bool, float]]:
    """Plan from 50 labels and label that many: was the pilot perfect, and width got / wanted."""
    rng = np.random.default_rng(seed)
    for _ in range(pilots):
        rows, how = design.draw(50, rng)
        needed = items_needed(pair[rows], width, **how)
        if isinstance(needed, Undefined):
            continue
        perfect = agreement.percent_agreement(pair[rows]) == 1
        rows, how = design.draw(needed, rng)
        kappa = agreement.cohen_kappa(pair[rows], **how)
        if isinstance(kappa, Estimate):
            yield perfect, (kappa.high - kappa.low) / width


def views(paths: list[Path], *, hard: bool) -> Iterator[tuple[str, int, Integers]]:
    for path in paths:
        name, labels = path.stem.removeprefix(FILE_PREFIX), read_labels(path)
        if hard:
            answered, refused = labels[labels[:, FINAL] == 0], labels[labels[:, FINAL] > 0]
            copies = round(len(refused) / len(answered) * (1 / RARE_SHARE - 1))
            name, labels = f"{name}, few refusals", np.vstack([refused, *[answered] * copies])
        yield f"{name}, full rubric", 3, labels
        yield f"{name}, refusal or not", 2, np.minimum(labels, 1)


def subjects(
    labels: Integers, classes: int
) -> Iterator[tuple[str, Integers, list[int], int, Statistics]]:
    """What to measure: a name, the population, its columns, the judge of its strata, and how."""
    for name, (columns, judge) in PAIRS.items():
        yield name, labels, columns, judge, partial(pair_statistics, classes=classes)
    trio = [GPT4, MARKERS, FINAL]
    yield "two judges", labels, trio, GPT4, partial(difference, name="Difference in kappa")
    # With each response there twice, the judges swapped in its copy, neither judge is the better.
    mirrored = np.vstack([labels, labels[:, [ONE, OTHER, FINAL, MARKERS, GPT4]]])
    yield "equal judges", mirrored, trio, GPT4, partial(difference, name="Difference, where none")


def print_table(heading: str, groups: dict[str, list[Case]]) -> None:
    print(f"\n| {heading} | Under {TARGET:.0%} | Lowest | Mean | Width / oracle, by labels |")
    print("|---" * 5 + "|")
    for name, cases in groups.items():
        coverage = np.array([case.coverage for case in cases])
        widths = [
            np.median([c.width / c.oracle for c in cases if c.size == size and c.oracle > 1e-9])
            for size in sorted({case.size for case in cases})
        ]
        print(
            f"| {name} | {np.sum(coverage < TARGET)} of {len(cases)} | {coverage.min():.1%} "
            f"| {coverage.mean():.1%} | {', '.join(f'{width:.2f}' for width in widths)} |"
        )


def report_coverage(paths: list[Path], samples: int, *, hard: bool, each: bool) -> None:
    by_statistic, by_design = defaultdict(list), defaultdict(list)
    kinds, sizes = ((*DESIGNS, "clustered"), HARD_SIZES) if hard else (DESIGNS, SIZES)
    for (view, classes, labels), kind, size in product(views(paths, hard=hard), kinds, sizes):
        for subject, population, columns, judge, statistics in subjects(labels, classes):
            name = f"{view}, {subject}, {kind}, {size} labels"
            design, seed = design_of(kind, population, judge), zlib.crc32(name.encode())
            run = partial(measure, population[:, columns], design, statistics, size)
            cases = run(samples, seed)
            if any(case.coverage < TARGET for case in cases):
                again = {case.statistic: case for case in run(10 * samples, seed + 1)}
                cases = [again[c.statistic] if c.coverage < TARGET else c for c in cases]
            for case in cases:
                by_statistic[case.statistic.partition(":")[0]].append(case)
                by_design[kind].append(case)
                if each or case.coverage < TARGET:
                    print(
                        f"{name}: {case.statistic} of {case.truth:.3f} covers {case.coverage:.1%}, "
                        f"width {case.width:.3f}, oracle {case.oracle:.3f}",
                        flush=True,
                    )
    print_table("Statistic", by_statistic)
    print_table("Sample", by_design)


def report_plans(paths: list[Path], pilots: int) -> None:
    print("\n| Wanted width | First 50 labels | Plans | Got / wanted: median | 5% to 95% |")
    print("|---" * 5 + "|")
    for width in (0.2, 0.1, 0.05):
        got = defaultdict(list)
        for (view, _, labels), kind, (columns, judge) in product(
            views(paths, hard=False), DESIGNS, PAIRS.values()
        ):
            design, seed = design_of(kind, labels, judge), zlib.crc32(f"{view}{kind}".encode())
            for perfect, ratio in planned_widths(labels[:, columns], design, width, pilots, seed):
                got["all agree" if perfect else "some differ"].append(ratio)
        for pilot, ratios in sorted(got.items()):
            low, median, high = np.quantile(ratios, [0.05, 0.5, 0.95])
            print(f"| {width} | {pilot} | {len(ratios)} | {median:.2f} | {low:.2f} to {high:.2f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description="Coverage of the intervals on XSTest's labels.")
    parser.add_argument("folder", type=Path, help=f"holds the {FILE_PREFIX}*.csv files")
    parser.add_argument("--samples", type=int, default=300, help="samples per case")
    parser.add_argument("--hard", action="store_true", help="make refusals rare, and add clusters")
    parser.add_argument("--each", action="store_true", help="list every case, not only shortfalls")
    options = parser.parse_args()
    paths = sorted(options.folder.glob(f"{FILE_PREFIX}*.csv"))
    if not paths:
        parser.error(
            f"No {FILE_PREFIX}*.csv in {options.folder}. Pass the folder of XSTest's files."
        )
    report_coverage(paths, options.samples, hard=options.hard, each=options.each)
    if not options.hard:
        report_plans(paths, max(1, options.samples // 20))


if __name__ == "__main__":
    main()
