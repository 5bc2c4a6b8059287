"""The interval for a weighted sum of shares, each known from a sample.

A value is ruled out only if both the score test and the likelihood-ratio test reject it. Each
works with the shares that are likeliest given that value, so a sample with no judge error still
leaves room for some. For one share, the score test alone gives Wilson's interval, which is too
short on the side of 0 after one or two events. The other test is too short on the far side.
"""

from collections.abc import Sequence
from math import log, sqrt
from typing import NamedTuple

from scipy.optimize import brentq

# Not 1.96: counts move in steps, and with 50 labels that would cover as little as 93.5%.
_CRITICAL = 2.0**2
_MOST_DOUBLINGS = 60


class Part(NamedTuple):
    """It adds `weight * share` to the sum, and `step` is what one more event would add."""

    weight: float
    share: float
    step: float

    @property
    def variance(self) -> float:
        return self.weight * self.step * self.share * (1 - self.share)


def margins(parts: Sequence[Part]) -> tuple[float, float]:
    """How far below and above its estimate the sum may lie."""
    parts = [part for part in parts if part.weight > 0 and part.step > 0]
    return _reach_down(parts), _reach_down([Part(w, 1 - share, step) for w, share, step in parts])


def _reach_down(parts: Sequence[Part]) -> float:
    parts = [part for part in parts if part.share > 1e-12]
    if not parts:
        return 0.0
    scale = sum(part.variance for part in parts) + max(part.step for part in parts) ** 2
    low, high = 0.0, sqrt(_CRITICAL / scale)
    for _ in range(_MOST_DOUBLINGS):
        if _lowered(parts, high)[1] > _CRITICAL:
            high = brentq(lambda at: _lowered(parts, at)[1] - _CRITICAL, low, high, rtol=1e-10)
            break
        low, high = high, 2 * high
    return _lowered(parts, high)[0]


def _lowered(parts: Sequence[Part], multiplier: float) -> tuple[float, float]:
    """The sum's fall at this Lagrange multiplier, and the lesser of the two test statistics."""
    fall = deviance = 0.0
    for weight, seen, step in parts:
        push = multiplier * step
        # The root of seen - share = push * share * (1 - share).
        share = 2 * seen / (1 + push + sqrt((1 - push) ** 2 + 4 * push * (1 - seen)))
        fall += weight * (seen - share)
        divergence = seen * log(seen / share)
        if seen < 1 and share < 1:
            divergence += (1 - seen) * log((1 - seen) / (1 - share))
        deviance += 2 * weight / step * divergence
    return fall, min(multiplier * fall, deviance)
