"""A share, with its 95% interval."""

from collections.abc import Sequence
from math import sqrt
from statistics import NormalDist

from core.stats.estimate import Estimate, Undefined

_Z = NormalDist().inv_cdf(0.975)
_NOTHING = Undefined("There are no responses to count.")


def wilson_rate(count: int, n: int) -> Estimate | Undefined:
    """The share of n independent trials, with Wilson's (1927) interval."""
    if not 0 <= count <= n:
        raise ValueError(f"count must be between 0 and {n}, got {count}")
    return _wilson(count / n, n) if n else _NOTHING


def clustered_rate(counts: Sequence[int], sizes: Sequence[int]) -> Estimate | Undefined:
    """The share over clusters of trials, such as the repeats of each item.

    Wilson's interval at the effective sample size (Kish, 1965), which is kept between the number
    of clusters and the number of trials. It is the former where all trials agree.
    """
    n, clusters = sum(sizes), len(sizes)
    if not n:
        return _NOTHING
    share = sum(counts) / n
    spread = sum((count - share * size) ** 2 for count, size in zip(counts, sizes, strict=True))
    if not spread:
        return _wilson(share, clusters)
    variance = clusters / (clusters - 1) * spread / n**2
    return _wilson(share, min(n, max(clusters, share * (1 - share) / variance)))


def _wilson(share: float, n: float) -> Estimate:
    center = (n * share + _Z**2 / 2) / (n + _Z**2)
    margin = _Z * sqrt(n * share * (1 - share) + _Z**2 / 4) / (n + _Z**2)
    return Estimate(
        share, min(share, max(0.0, center - margin)), max(share, min(1.0, center + margin))
    )
