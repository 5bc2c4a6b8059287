"""A share, with its 95% interval."""

from math import sqrt
from statistics import NormalDist

import numpy as np
from numpy.typing import ArrayLike, NDArray

from core.stats.codes import Runs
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


def clustered_rate(counts: ArrayLike, sizes: ArrayLike) -> Estimate | Undefined:
    """The share over clusters of trials, such as the repeats of each item.

    Wilson's interval at the effective sample size (Kish, 1965). The design effect is worked out
    with two more clusters of all successes and two of none, since near 0 or 1 a sample often
    lacks the few clusters that would show how alike their trials are.
    """
    hits, trials = np.asarray(counts, dtype=np.float64), np.asarray(sizes, dtype=np.float64)
    if hits.shape != trials.shape:
        raise ValueError(f"counts and sizes must match, got {hits.shape} and {trials.shape}")
    if not trials.any():
        return _NOTHING
    runs = Runs(np.array([len(trials)]))
    return clustered_rates(hits, trials, runs, padding=typical_size(trials, runs))[0]


def typical_size(sizes: Floats, runs: Runs) -> Floats:
    """In each run, the size of the average trial's cluster: large clusters sway a share most."""
    n = runs.sum(sizes)
    return runs.sum(sizes**2) / np.where(n > 0, n, 1.0)


def clustered_rates(
    counts: Floats, sizes: Floats, runs: Runs, *, padding: Floats, scale: Floats | float = 1.0
) -> list[Estimate | Undefined]:
    """`clustered_rate` of each run of clusters.

    `padding` is the size of a run's added clusters. `scale` turns its sums of weights into trials.
    """
    count, n = runs.sum(counts), runs.sum(sizes)
    filled = n > 0
    n, padding = np.where(filled, n, 1.0), np.where(filled, padding, 1.0)
    trials = n + 4 * padding
    share = (count + 2 * padding) / trials
    errors = runs.repeat(share)
    errors *= sizes
    errors -= counts
    errors *= errors
    spread = runs.sum(errors) + 2 * padding**2 * (share**2 + (1 - share) ** 2)
    design_effect = scale * spread / (trials * share * (1 - share))
    value = np.minimum(count / n, 1.0)
    low, high = _wilson_limits(value, scale * n / np.maximum(1.0, design_effect))
    rows = zip(filled.tolist(), value.tolist(), low.tolist(), high.tolist(), strict=True)
    return [Estimate(v, lo, hi) if some else _NOTHING for some, v, lo, hi in rows]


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
    low, high = _wilson_limits(share, n)
    return Estimate(share, float(low), float(high))


def _wilson_limits(share: Floats | float, n: Floats | float) -> tuple[Floats, Floats]:
    center = (n * share + _Z**2 / 2) / (n + _Z**2)
    margin = _Z * np.sqrt(n * share * (1 - share) + _Z**2 / 4) / (n + _Z**2)
    low, high = np.maximum(0.0, center - margin), np.minimum(1.0, center + margin)
    return np.minimum(share, low), np.maximum(share, high)
