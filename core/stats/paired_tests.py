"""Two-sided tests of whether two conditions differ on the same items."""

from math import erfc, sqrt

import numpy as np
from scipy.special import betainc

from core.stats.ratings import Floats

_MOST_ENUMERATED = 24
_NOISE = 1e-9


def exact_mcnemar(only_first: int, only_second: int) -> float:
    """The exact binomial form of McNemar's (1947) test. It is 1 with no discordant pair."""
    fewer, more = sorted((only_first, only_second))
    if fewer < 0:
        raise ValueError(f"counts must not be negative, got {fewer}")
    if more - fewer <= 1:
        return 1.0
    return float(2 * betainc(more, fewer + 1, 0.5))


def sign_flip_p(nets: Floats) -> float:
    """Fisher's (1935) randomisation test: could each cluster's net as well have the other sign?

    `nets` are the clusters' summed differences. Where those that are not zero have one magnitude,
    this is `exact_mcnemar`. Otherwise it is exact for up to 24 of them, and normal beyond.
    """
    if not np.all(np.isfinite(nets)):
        raise ValueError("nets must be finite")
    # Sums of rates that should cancel or be equal, such as thirds, do so only nearly.
    noise = _NOISE * max(1.0, float(np.abs(nets).max(initial=0)))
    nets = nets[np.abs(nets) > noise]
    if not len(nets) or np.ptp(np.abs(nets)) <= noise:
        return exact_mcnemar(int(np.sum(nets < 0)), int(np.sum(nets > 0)))
    total = abs(float(nets.sum()))
    if len(nets) > _MOST_ENUMERATED:
        # A continuity correction: one flip moves the total by twice the smallest net at least.
        total = max(0.0, total - float(np.abs(nets).min()))
        return erfc(total / sqrt(2 * float(np.sum(nets**2))))
    # Pairing the sums of two halves counts 2^n patterns of signs in about 2^(n/2) steps.
    left, right = _signed_sums(nets[::2]), _signed_sums(nets[1::2])
    as_low = int(np.searchsorted(np.sort(right), noise - total - left, side="right").sum())
    return min(1.0, 2 * as_low / (len(left) * len(right)))


def _signed_sums(nets: Floats) -> Floats:
    sums = np.zeros(1)
    for net in nets:
        sums = np.concatenate([sums - net, sums + net])
    return sums
