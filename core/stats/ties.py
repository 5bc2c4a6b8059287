"""Find ties among values that rounding may have left a hair apart, as 0.1 + 0.2 and 0.3 are."""

import numpy as np

from core.stats.ratings import Floats


def noise_in(values: Floats) -> float:
    """The gap up to which two of these values are equal.

    The scale is at least 1, since a difference of equal rates may be nothing but noise.
    """
    if not np.all(np.isfinite(values)):
        raise ValueError("values must be finite")
    return 1e-12 * max(1.0, float(np.abs(values).max(initial=0)))


def is_constant(values: Floats) -> bool:
    return noise_in(values) >= float(np.ptp(values))


def midranks(values: Floats) -> Floats:
    """Ranks from 1, where tied values share the mean of their ranks."""
    noise, order = noise_in(values), np.argsort(values)
    tie = np.concatenate([[0], np.cumsum(np.diff(values[order]) > noise)])
    sizes = np.bincount(tie)
    ranks = np.empty(len(values))
    ranks[order] = (np.cumsum(sizes) - (sizes - 1) / 2)[tie]
    return ranks
