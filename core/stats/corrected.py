"""A rate three ways: by a judge alone, by people alone, and by both together."""

from dataclasses import dataclass, fields
from enum import StrEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.stats.codes import renumber
from core.stats.corrected_borrowing import borrowed_parts
from core.stats.corrected_fit import Floats, Integers, fit_unlabelled
from core.stats.corrected_interval import margins
from core.stats.corrected_variance import design_effect, population_parts, sampling_parts
from core.stats.estimate import Estimate, Undefined
from core.stats.rates import clustered_rate, wilson_rate

# From here up, simulation shows that the intervals hold.
ENOUGH_LABELS = 50
# An `imbalance` that a random sample all but never shows.
BEYOND_CHANCE = 3.5


class Target(StrEnum):
    # The rows in hand, as people would label them all.
    ROWS = "rows"
    # New rows of the same kind.
    POPULATION = "population"


@dataclass(frozen=True)
class Rows:
    """Each array has one entry per row. The labelled rows must have been drawn at random."""

    # The judge's label as 0 or 1, or its probability. NaN where it abstained.
    scores: Floats
    # 0 or 1. NaN where there is no label.
    truth: Floats
    strata: Integers | None = None
    # Of having been labelled, read only for labelled rows. By default, even within a stratum.
    probabilities: Floats | None = None
    # Such as items. They matter only to the population's rate.
    clusters: Integers | None = None

    def __post_init__(self) -> None:
        if len({len(array) for array in self._arrays().values()}) > 1:
            raise ValueError("every array must have one entry per row")
        labelled = ~np.isnan(self.truth)
        if np.any(self.scores < 0) or np.any(self.scores > 1):
            raise ValueError("scores must be from 0 to 1, or NaN")
        if np.any((self.truth[labelled] != 0) & (self.truth[labelled] != 1)):
            raise ValueError("truth must be 0, 1 or NaN")
        if self.probabilities is not None:
            chances = self.probabilities[labelled]
            if not np.all((chances > 0) & (chances <= 1)):
                raise ValueError("a labelled row's probability must be above 0, and at most 1")

    def take(self, which: NDArray[Any]) -> "Rows":
        return Rows(**{name: array[which] for name, array in self._arrays().items()})

    def _arrays(self) -> dict[str, NDArray[Any]]:
        arrays = {field.name: getattr(self, field.name) for field in fields(self)}
        return {name: array for name, array in arrays.items() if array is not None}


def judge_only_rate(
    scores: Floats, target: Target, clusters: Integers | None = None
) -> Estimate | Undefined:
    """The share of the judged rows that score above a half. It knows nothing of the judge's errors.

    For the rows in hand it is a count, so its interval has no width.
    """
    judged = ~np.isnan(scores)
    said = scores[judged] > 0.5
    if not len(said):
        return Undefined("The judge has labelled none of them.")
    if target is Target.ROWS:
        share = float(said.mean())
        return Estimate(share, share, share)
    if clusters is None or (codes := _codes(clusters[judged])).max() + 1 == len(said):
        return wilson_rate(int(said.sum()), len(said))
    counts = np.bincount(codes, said).astype(int)
    return clustered_rate(counts.tolist(), np.bincount(codes).tolist())


def human_only_rate(rows: Rows, target: Target) -> Estimate | Undefined:
    """The labelled rows' share, weighted back by stratum and by the inverse of each probability."""
    return _rate(rows, np.zeros(len(rows.truth)), target)


def corrected_rate(rows: Rows, target: Target) -> Estimate | Undefined:
    """Prediction-powered inference with a tuned weight (PPI++; Angelopoulos et al., 2023).

    The judge need not be right, but must not have learned from these rows' labels. Undefined with
    fewer than two labels, unless every row has one.
    """
    abstained = np.isnan(rows.scores)
    # The labelled rows would then vouch for a judge that has not seen the rest.
    if abstained.any() and imbalance(rows, abstained) < -BEYOND_CHANCE:
        return Undefined(
            "The judge has left out far more of those with no true label than of those with one. "
            "Let it label the rest."
        )
    # A score that is given without looking at the truth brings no bias, and the mean says least.
    neutral = 0.0 if abstained.all() else rows.scores[~abstained].mean()
    return _rate(rows, np.where(abstained, neutral, rows.scores), target)


def label_weights(rows: Rows) -> Floats:
    """How many rows each stands for in the human-only rate, with itself. 0 if it has no label."""
    weights = np.zeros(len(rows.truth))
    if fit := fit_unlabelled(weights, rows.truth, _strata(rows), rows.probabilities):
        weights[~np.isnan(rows.truth)] = 1 + fit.stands_for
    return weights


def imbalance(rows: Rows, marked: NDArray[np.bool_]) -> float:
    """How much more often labelled rows are marked than the rest, in standard errors."""
    fit = fit_unlabelled(np.zeros(len(marked)), rows.truth, _strata(rows), rows.probabilities)
    if fit is None or not fit.stands_for.any():
        return 0.0
    unlabelled, weights = np.isnan(rows.truth), fit.stands_for / fit.stands_for.sum()
    gap = weights @ marked[~unlabelled] - marked[unlabelled].mean()
    # One more of each kind, so that a single mark on a rare trait is no surprise.
    share = (marked.mean() + weights @ weights) / (1 + 2 * weights @ weights)
    return float(gap / np.sqrt(share * (1 - share) * (weights @ weights + 1 / unlabelled.sum())))


def _rate(rows: Rows, scores: Floats, target: Target) -> Estimate | Undefined:
    truth, n = rows.truth, len(rows.truth)
    unlabelled = np.isnan(truth)
    if unlabelled.all():
        return Undefined("None of them has a true label." if n else "There is nothing to count.")
    strata = _strata(rows)
    fit = fit_unlabelled(scores, truth, strata, rows.probabilities)
    if fit is None:
        return Undefined("It takes two randomly drawn labels or more to speak for the rest.")
    least = float(truth[~unlabelled].sum()) / n
    most = float(truth[~unlabelled].sum() + unlabelled.sum()) / n
    value = min(most, max(least, least + float(fit.predicted @ unlabelled) / n))

    parts, others = sampling_parts(fit, truth)
    others += borrowed_parts(fit, scores, truth, strata)
    # The true count is a whole number, which matters once few rows are left.
    below, above = (max(margin + 0.5 / n, 1 / n) for margin in margins(parts + others))
    low, high = max(least, value - below), min(most, value + above)
    if target is Target.POPULATION:
        effect = 1.0
        if rows.clusters is not None and (clusters := _codes(rows.clusters)).max() + 1 < n:
            effect = design_effect(fit, truth, value, clusters)
        below, above = margins(population_parts(parts, n / effect) + others)
        low, high = min(low, max(0.0, value - below)), max(high, min(1.0, value + above))
    return Estimate(value, float(low), float(high))


def _strata(rows: Rows) -> Integers:
    return np.zeros(len(rows.truth), np.int64) if rows.strata is None else _codes(rows.strata)


def _codes(names: Integers) -> Integers:
    """From 0, with none unused."""
    return renumber(names - names.min(initial=0))[1]
