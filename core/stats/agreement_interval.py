"""Confidence intervals for a coefficient of the form 1 - observed / chance disagreement.

`clusters` holds a code from 0 for each item, with no gaps. Clusters are assumed to be drawn
independently, and the raters to be fixed. `benchmarks/interval_coverage.py` measures coverage.
"""

from collections.abc import Callable
from dataclasses import dataclass
from math import sqrt
from statistics import NormalDist

import numpy as np

from core.stats.disagreement import Disagreement
from core.stats.ratings import Integers
from core.stats.weights import unseen_weight

# Added before judging how near the misses are. With fewer, samples of 15 items fall under 93%.
_RANDOM_DISAGREEMENTS = 4


@dataclass(frozen=True)
class Precision:
    """What a sample says of a coefficient, as a number of independent items of a model."""

    ratio: float
    # One item's variance, as a function of the true ratio.
    variance: Callable[[float], float]
    # How far one disagreement moves the ratio of a sample of one item.
    step: float
    # The effective sample size, judged by the disagreements in the sample.
    seen: float
    # The same for disagreements that it may have missed: in heavy items, or between far classes.
    unseen: float

    def interval(self, level: float) -> tuple[float, float]:
        z, estimate = _critical_value(level), max(-1.0, 1 - self.ratio)

        def plausible(value: float) -> bool:
            ratio = 1 - value
            missed = 1 - self.ratio / ratio if ratio > self.ratio else 0.0
            per_item = (1 - missed) / self.seen + missed / self.unseen
            margin = 0.5 * self.step * per_item + z * sqrt(self.variance(ratio) * per_item)
            return abs(value - estimate) <= margin

        return _limit(plausible, estimate, -1.0), _limit(plausible, estimate, 1.0)


def score_interval(fit: Disagreement, clusters: Integers, level: float) -> tuple[float, float]:
    """Wilson's (1927) interval with a continuity correction, at an effective sample size.

    It holds every value that lies within z standard errors of the estimate, with the standard
    error taken at that value. So it stays open where the sample shows no variation.
    """
    if clusters.max() == 0:
        # One cluster says nothing of how clusters differ.
        return -1.0, 1.0
    return precision(fit, clusters).interval(level)


def precision(fit: Disagreement, clusters: Integers) -> Precision:
    """How many independent items of the model would be as precise as this sample.

    The idea is that of Korn and Graubard (1998) for proportions in surveys.
    """
    items, weights, variance = len(clusters), fit.weights, _model_variance(fit)
    step, heavy = _step(fit), unseen_weight(weights)
    cluster_size = float(np.sum(np.bincount(clusters, weights) ** 2) / np.sum(weights**2))
    # Half a cluster of disagreements is added to every sum of squares. Without it, perfect
    # agreement gives 0 / 0. With it, errors count as shared in a cluster until the data say not.
    padding = 0.5 * cluster_size * step**2 / fit.chance**2
    # As drawn, and as a simple random sample of the same population would have it.
    squares = float(np.sum(fit.influence**2)) + padding * heavy**2
    even_squares = float(np.sum(fit.influence**2 / weights)) + padding * heavy
    even_size = items * (items * variance(fit.ratio) + padding * heavy) / even_squares
    clustered = _clustered_squares(fit, clusters) + padding * heavy**2 * cluster_size
    cluster_effect, weight_effect = max(1.0, clustered / squares), squares / even_squares
    # A sample in which nobody agrees on a rare class looks far more precise than it is, so
    # never claim more than one item for every two labels, unless disagreements are near misses.
    most = fit.labels / 2
    nearness = step / _seen_step(fit, _RANDOM_DISAGREEMENTS * cluster_size * heavy)
    seen = min(even_size, most * max(1.0, nearness)) / weight_effect
    unseen = min(even_size, most) / max(heavy, weight_effect)
    return Precision(
        fit.ratio, variance, step / fit.chance, seen / cluster_effect, unseen / cluster_effect
    )


def wald_interval(
    fit: Disagreement, clusters: Integers, level: float
) -> tuple[float, float] | None:
    """The estimate plus and minus z linearised standard errors, or None if that is zero.

    It is not cut off at 1, since other packages do not cut it off.
    """
    error = sqrt(_clustered_squares(fit, clusters)) / len(clusters)
    if error < 1e-10:  # zero, but for rounding
        return None
    margin = _critical_value(level) * error
    return fit.coefficient - margin, fit.coefficient + margin


def _model_variance(fit: Disagreement) -> Callable[[float], float]:
    """One item's variance, as a function of the true ratio of observed to chance disagreement.

    The model is two raters with the same class shares, who either agree or draw at random. With
    two classes this is the variance of Bloch and Kraemer (1989); for AC1 it is binomial. Only the
    shape of the curve matters, as `_effective_size` scales it to the data.
    """
    chance, imbalance = fit.chance, 0.0
    if fit.shares is not None and fit.distances is not None:
        from_others = fit.distances @ fit.shares
        chance = float(fit.shares @ from_others)
        imbalance = float(fit.shares @ (from_others - chance) ** 2)
    elif fit.shares is not None:
        chance = float(np.sum(fit.shares * (1 - fit.shares)))
        imbalance = float(np.sum(fit.shares * (fit.shares - (1 - chance)) ** 2))
    step = _step(fit)

    def variance(ratio: float) -> float:
        ratio = min(ratio, 1.0)  # the model cannot do worse than chance
        observed = ratio * chance
        return max(0.0, observed * (step - observed) - 2 * imbalance * ratio**3) / chance**2

    return variance


def _step(fit: Disagreement) -> float:
    """How much one disagreement counts: for two random labels, mean square over mean distance."""
    if fit.shares is None or fit.distances is None:
        return 1.0
    pairs = np.outer(fit.shares, fit.shares)
    return float(np.sum(pairs * fit.distances**2) / np.sum(pairs * fit.distances))


def _seen_step(fit: Disagreement, added: float) -> float:
    """As `_step`, over the disagreements in the sample and `added` random ones."""
    if fit.distances is None:
        return 1.0
    step, weighted = _step(fit), fit.weights * fit.observed
    return float((weighted @ fit.observed + added * step**2) / (weighted.sum() + added * step))


def _clustered_squares(fit: Disagreement, clusters: Integers) -> float:
    return float(np.sum(np.bincount(clusters, weights=fit.influence) ** 2))


def _critical_value(level: float) -> float:
    return NormalDist().inv_cdf((1 + level) / 2)


def _limit(plausible: Callable[[float], bool], inside: float, outside: float) -> float:
    """Bisect for the last plausible value on the way from `inside` to `outside`."""
    while abs(outside - inside) > 1e-13:
        middle = (inside + outside) / 2
        if plausible(middle):
            inside = middle
        else:
            outside = middle
    return outside
