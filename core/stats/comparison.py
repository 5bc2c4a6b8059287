"""Whether one rater agrees with a reference more than another does, on the same items."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from core.stats.agreement import cohen_kappa
from core.stats.estimate import Estimate, Undefined
from core.stats.ratings import MISSING, Floats, Integers, checked, rated_clusters
from core.stats.weights import sampling_weights, unseen_weight

_RESAMPLES = 4000
# More clusters than this are dealt at random into this many groups, which are resampled instead.
_MOST_GROUPS = 1000
_ALPHA = 0.05
_NO_ITEMS = Undefined("No item has labels from both raters and from the reference.")


@dataclass(frozen=True)
class KappaDifference:
    # Each rater's Cohen's kappa with the reference, on the `n` items that all three labelled.
    first: float
    second: float
    # First minus second, with its 95% interval.
    difference: Estimate
    # Two-sided, for no difference. It is under 0.05 when the interval leaves out 0.
    p_value: float
    n: int
    # On how many of the items the two raters differ.
    differing: int


def kappa_difference(
    first: ArrayLike,
    second: ArrayLike,
    reference: ArrayLike,
    *,
    clusters: ArrayLike | None = None,
    probabilities: ArrayLike | None = None,
    seed: int = 0,
) -> KappaDifference | Undefined:
    """A paired bootstrap of the difference in kappa, by cluster. Each rater is a column of codes.

    Clusters are given exponential weights (Rubin's Bayesian bootstrap, 1981), so no resample loses
    a class. A bootstrap knows only the errors that it has seen, so for each limit, half of the
    resamples get one more error that counts against it, as in a mid-p test. Undefined when either
    kappa is.
    """
    columns = [np.asarray(column) for column in (first, second, reference)]
    if any(column.shape != (columns[0].size,) for column in columns):
        raise ValueError("first, second and reference must each have one label per item")
    table = checked(np.column_stack(columns))
    complete = np.asarray(np.all(table != MISSING, axis=1))
    groups, weights = rated_clusters(clusters, complete), sampling_weights(probabilities, complete)
    table = table[complete]
    if not len(table):
        return _NO_ITEMS
    kappas = []
    for rater in (0, 1):
        kappa = cohen_kappa(table[:, [rater, 2]], probabilities=1 / weights)
        if isinstance(kappa, Undefined):
            return kappa
        kappas.append(kappa.value)
    value, differs = kappas[0] - kappas[1], table[:, 0] != table[:, 1]
    low, high, p_value = -2.0, 2.0, 1.0  # one cluster says nothing of how clusters differ
    if groups.max() > 0:
        low, high, p_value = _limits(table, groups, weights, np.random.default_rng(seed))
    # Whatever they weigh, k clusters all favour the same rater by chance this often.
    p_value = min(1.0, max(p_value, 2.0 ** (1 - len(np.unique(groups[differs])))))
    if p_value >= _ALPHA:
        low, high = min(low, 0.0), max(high, 0.0)
    difference = Estimate(value, min(low, value), max(high, value))
    return KappaDifference(
        kappas[0], kappas[1], difference, p_value, len(table), int(differs.sum())
    )


def _limits(
    table: Integers, clusters: Integers, weights: Floats, rng: np.random.Generator
) -> tuple[float, float, float]:
    """The percentile interval, and the p-value that goes with it."""
    error_weight = _error_weight(table[:, 0] != table[:, 1], clusters, weights)
    if clusters.max() >= _MOST_GROUPS:
        clusters = rng.permutation(int(clusters.max()) + 1)[clusters] % _MOST_GROUPS
    totals = _totals(table, clusters, weights)
    # The sum of k exponential weights is a gamma, so equal clusters take one draw together.
    kinds, counts = np.unique(totals, axis=0, return_counts=True)
    resampled = rng.standard_gamma(counts, (_RESAMPLES, len(counts))) @ kinds
    extra = error_weight * rng.standard_exponential((_RESAMPLES, 1))
    extra[::2] = 0
    lower, upper = (
        np.sort(_difference(resampled + extra * _one_error(totals.sum(axis=0), rater)))
        for rater in (0, 1)
    )
    beyond = min(np.count_nonzero(lower <= 0), np.count_nonzero(upper >= 0))
    tail = round(_RESAMPLES * _ALPHA / 2) - 1
    return float(lower[tail - 1]), float(upper[-tail]), 2 * (int(beyond) + 1) / _RESAMPLES


def _totals(table: Integers, clusters: Integers, weights: Floats) -> Floats:
    """A row for each cluster: its weight in each rater's errors, then in each column's classes."""
    codes = np.unique(table, return_inverse=True)[1].reshape(table.shape)
    classes, count = int(codes.max()) + 1, int(clusters.max()) + 1
    errors = [np.bincount(clusters, weights * (codes[:, at] != codes[:, 2])) for at in (0, 1)]
    margins = [
        np.bincount(clusters * classes + column, weights, count * classes).reshape(count, classes)
        for column in codes.T
    ]
    return np.column_stack([*errors, *margins]).astype(np.float64, copy=False)


def _difference(totals: Floats) -> Floats:
    """First minus second kappa, for each row of totals."""
    first, second, reference = np.split(totals[:, 2:], 3, axis=1)
    weight = reference.sum(axis=1)
    ratios = [
        totals[:, at] / (weight - np.sum(rater * reference, axis=1) / weight)
        for at, rater in enumerate((first, second))
    ]
    return np.asarray(ratios[1] - ratios[0])


def _one_error(totals: Floats, rater: int) -> Floats:
    """The totals of an item that only `rater` gets wrong, between two classes drawn at random."""
    pooled = totals[2:].reshape(3, -1).sum(axis=0)
    confused = pooled * (pooled.sum() - pooled)
    return np.concatenate([np.eye(2)[rater], np.tile(confused / confused.sum(), 3)])


def _error_weight(differs: NDArray[np.bool_], clusters: Integers, weights: Floats) -> float:
    """What one more cluster's errors would weigh: all of it, until the data show less."""
    sizes, seen = np.bincount(clusters, weights), np.bincount(clusters, weights * differs)
    heavy = unseen_weight(weights)
    whole = heavy * (sizes @ sizes) / (weights @ weights)
    return max(heavy, float((seen @ seen + 0.5 * whole**2) / (seen.sum() + 0.5 * whole)))
