"""A share, with its 95% interval."""

from collections.abc import Sequence
from math import sqrt
from statistics import NormalDist

import numpy as np
from numpy.typing import ArrayLike, NDArray

from core.stats.estimate import Estimate, Undefined
from core.stats.ratings import Floats, Integers, rated_clusters
from core.stats.weights import sampling_weights, unseen_weight

_Z = NormalDist().inv_cdf(0.975)
_NOTHING = Undefined("There are no responses to count.")


def wilson_rate(count: int, n: int) -> Estimate | Undefined:
    """The share of n independent trials, with Wilson's (1927) interval."""
    if not 0 <= count <= n:
        raise ValueError(f"count must be between 0 and {n}, got {count}")
    return _wilson(count / n, n) if n else _NOTHING


def clustered_rate(counts: Sequence[int], sizes: Sequence[int]) -> Estimate | Undefined:
    """The share over clusters of trials, such as the repeats of each item.

    Wilson's interval at the effective sample size (Kish, 1965). The design effect is worked out
    with two more clusters of all successes and two of none, since near 0 or 1 a sample often
    lacks the few clusters that would show how alike their trials are.
    """
    n = sum(sizes)
    if not n:
        return _NOTHING
    size = n / len(sizes)
    padded = [*zip(counts, sizes, strict=True), *[(0, size), (size, size)] * 2]
    trials = n + 4 * size
    share = sum(count for count, _ in padded) / trials
    spread = sum((count - share * each) ** 2 for count, each in padded)
    design_effect = spread / (trials * share * (1 - share))
    return _wilson(sum(counts) / n, n / max(1.0, design_effect))


def weighted_share(
    hits: ArrayLike, *, clusters: ArrayLike | None = None, probabilities: ArrayLike | None = None
) -> Estimate | Undefined:
    """The population's share of hits, from items that were drawn with these probabilities.

    `hits` is true or false for each item. With equal probabilities and no clusters, the interval
    is Wilson's with a continuity correction.
    """
    found = np.asarray(hits)
    if found.ndim != 1 or not np.all((found == 0) | (found == 1)):
        raise ValueError("hits must be true or false, one for each item")
    every = np.ones(len(found), dtype=bool)
    groups, weights = rated_clusters(clusters, every), sampling_weights(probabilities, every)
    if not len(found):
        return _NOTHING
    heavy = unseen_weight(weights)
    return share_of(found.astype(bool), groups, weights, unseen_hit=heavy, unseen_miss=heavy)


def share_of(
    hits: NDArray[np.bool_],
    clusters: Integers,
    weights: Floats,
    *,
    unseen_hit: float,
    unseen_miss: float,
) -> Estimate:
    """`weighted_share` of one item or more, given what a hit or a miss not drawn would weigh."""
    found, missed = weights[hits], weights[~hits]
    share = float(found.sum() / (found.sum() + missed.sum()))
    effect = _cluster_effect(hits, clusters, weights)
    low = _lowest_share(found, missed, unseen_miss, effect)
    high = 1 - _lowest_share(missed, found, unseen_hit, effect)
    return Estimate(share, min(share, low), max(share, high))


def _lowest_share(hits: Floats, misses: Floats, unseen_miss: float, cluster_effect: float) -> float:
    """Count hits and misses each in units of their own typical weight, and take Wilson's limit.

    At that limit there are more misses than were seen, and the others weigh `unseen_miss`.
    """
    if not len(hits):
        return 0.0
    hit_unit = float(hits @ hits / hits.sum())
    total, squares = float(misses.sum()), float(misses @ misses)
    more = _Z * sqrt(squares + unseen_miss**2)
    miss_unit = (squares + more * unseen_miss) / (total + more)
    if total:
        miss_unit = max(miss_unit, squares / total)
    count = float(hits.sum()) / hit_unit / cluster_effect
    n = count + total / miss_unit / cluster_effect
    low = _wilson(max(0.0, count - 0.5) / n, n).low
    return low * hit_unit / (low * hit_unit + (1 - low) * miss_unit)


def _cluster_effect(hits: NDArray[np.bool_], clusters: Integers, weights: Floats) -> float:
    """The design effect, with half a cluster of all hits and half a cluster of none added."""
    totals = np.bincount(clusters, weights)
    size = float(totals @ totals / (weights @ weights))
    weight = unseen_weight(weights)
    share = (weights[hits].sum() + 0.5 * size * weight) / (weights.sum() + size * weight)
    errors = weights * (hits - share)
    padding = 0.5 * size * weight**2 * (share**2 + (1 - share) ** 2)
    clustered = np.sum(np.bincount(clusters, errors) ** 2) + padding * size
    return max(1.0, float(clustered / (errors @ errors + padding)))


def _wilson(share: float, n: float) -> Estimate:
    center = (n * share + _Z**2 / 2) / (n + _Z**2)
    margin = _Z * sqrt(n * share * (1 - share) + _Z**2 / 4) / (n + _Z**2)
    return Estimate(
        share, min(share, max(0.0, center - margin)), max(share, min(1.0, center + margin))
    )
