"""The difference of two shares over clusters, with its 95% interval."""

from statistics import NormalDist

import numpy as np

from core.stats.codes import Runs
from core.stats.estimate import Estimate, Undefined
from core.stats.rates import typical_size
from core.stats.ratings import Floats

_Z = NormalDist().inv_cdf(0.975)
_ONE_SIDED = Undefined("One of the two sides has no responses to compare.")


def clustered_difference(
    first_hits: Floats, first_sizes: Floats, second_hits: Floats, second_sizes: Floats
) -> Estimate | Undefined:
    """The second share minus the first. Each array has one entry per cluster.

    A cluster may lie on one side or on both. The variance is linearised, with two clusters added:
    all hits on one side and none on the other, and the reverse. For plain pairs that is the
    interval of Bonett and Price (2012); for unpaired trials it is near Agresti and Caffo's (2000).
    Undefined when a side is empty.
    """
    sums = [
        np.asarray(each, dtype=np.float64)
        for each in (first_hits, first_sizes, second_hits, second_sizes)
    ]
    if len({each.shape for each in sums}) > 1:
        raise ValueError("hits and sizes must each have one entry per cluster")
    return clustered_differences(*sums, runs=Runs(np.array([len(first_hits)])))[0]


def clustered_differences(
    first_hits: Floats,
    first_sizes: Floats,
    second_hits: Floats,
    second_sizes: Floats,
    *,
    runs: Runs,
) -> list[Estimate | Undefined]:
    """`clustered_difference` of each run of clusters."""
    first, second = _Side(first_hits, first_sizes, runs), _Side(second_hits, second_sizes, runs)
    variance = (
        runs.sum((second.errors - first.errors) ** 2)
        + (second.error_of_all - first.error_of_none) ** 2
        + (second.error_of_none - first.error_of_all) ** 2
    )
    value = second.share - first.share
    center, margin = second.padded_share - first.padded_share, _Z * np.sqrt(variance)
    low, high = np.clip(center - margin, -1.0, value), np.clip(center + margin, value, 1.0)
    filled = first.filled & second.filled
    rows = zip(filled.tolist(), value.tolist(), low.tolist(), high.tolist(), strict=True)
    return [Estimate(v, lo, hi) if both else _ONE_SIDED for both, v, lo, hi in rows]


class _Side:
    """One side's share in each run, and how far each cluster, real or added, moves it."""

    def __init__(self, hits: Floats, sizes: Floats, runs: Runs) -> None:
        count, n = runs.sum(hits), runs.sum(sizes)
        self.filled = n > 0
        n = np.where(self.filled, n, 1.0)
        self.share = np.clip(count / n, 0.0, 1.0)
        padding = typical_size(sizes, runs)
        trials = n + 2 * padding
        self.padded_share = (count + padding) / trials
        self.errors = (hits - runs.repeat(self.padded_share) * sizes) / runs.repeat(trials)
        self.error_of_all = padding * (1 - self.padded_share) / trials
        self.error_of_none = -padding * self.padded_share / trials
