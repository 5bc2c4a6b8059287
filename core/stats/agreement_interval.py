"""Confidence intervals for a coefficient of the form 1 - observed / chance disagreement.

`clusters` holds a code from 0 for each item, with no gaps. Clusters are assumed to be drawn
independently, and the raters to be fixed. `benchmarks/interval_coverage.py` measures coverage.
"""

from collections.abc import Callable
from math import sqrt
from statistics import NormalDist

import numpy as np

from core.stats.disagreement import Disagreement
from core.stats.ratings import Integers


def score_interval(fit: Disagreement, clusters: Integers, level: float) -> tuple[float, float]:
    """Wilson's (1927) interval with a continuity correction, at an effective sample size.

    It holds every value that lies within z standard errors of the estimate, with the standard
    error taken at that value. So it stays open where the sample shows no variation.
    """
    if clusters.max() == 0:
        # One cluster says nothing of how clusters differ.
        return -1.0, 1.0
    variance = _model_variance(fit)
    size = _effective_size(fit, clusters, variance(fit.ratio))
    z = _critical_value(level)
    half_an_item = 0.5 * _step(fit) / (size * fit.chance)

    def plausible(value: float) -> bool:
        return abs(value - fit.coefficient) <= half_an_item + z * sqrt(variance(1 - value) / size)

    return _limit(plausible, fit.coefficient, -1.0), _limit(plausible, fit.coefficient, 1.0)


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


def _effective_size(fit: Disagreement, clusters: Integers, model_variance: float) -> float:
    """How many independent items of the model would be as precise as this sample.

    The idea is that of Korn and Graubard (1998) for proportions in surveys.
    """
    items = len(clusters)
    cluster_size = float(np.sum(np.bincount(clusters) ** 2)) / items
    # Half a cluster of disagreements is added to every sum of squares. Without it, perfect
    # agreement gives 0 / 0. With it, errors count as shared in a cluster until the data say not.
    padding = 0.5 * cluster_size * _step(fit) ** 2 / fit.chance**2
    squares = float(np.sum(fit.influence**2)) + padding
    unclustered = items * (items * model_variance + padding) / squares
    design_effect = (_clustered_squares(fit, clusters) + padding * cluster_size) / squares
    # A sample in which nobody agrees on a rare class looks far more precise than it is, so
    # never claim more than one item for every two labels.
    return min(unclustered, fit.labels / 2) / max(design_effect, 1.0)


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
