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


def _wilson(share: float, n: float) -> Estimate:
    center = (n * share + _Z**2 / 2) / (n + _Z**2)
    margin = _Z * sqrt(n * share * (1 - share) + _Z**2 / 4) / (n + _Z**2)
    return Estimate(
        share, min(share, max(0.0, center - margin)), max(share, min(1.0, center + margin))
    )
