"""Correlations, with 95% intervals and two-sided tests of no correlation."""

from dataclasses import dataclass
from functools import cache
from math import atanh, sqrt, tanh

import numpy as np
from numpy.typing import NDArray
from scipy.special import betainc, ndtri

from core.stats.estimate import Estimate, Undefined
from core.stats.ratings import Floats, Integers
from core.stats.ties import is_constant, midranks

_MOST_PERMUTED = 9
_MOST_SHUFFLED = 500
_SHUFFLES = 9_999
_PERFECT = 1 - 1e-12


@dataclass(frozen=True)
class Correlation:
    estimate: Estimate | Undefined
    p_value: float | None


def pearson(x: Floats, y: Floats) -> Correlation:
    """Pearson's r, with Fisher's (1921) z interval and the t test. Both assume normal data.

    Undefined under 4 points, with a side that hardly varies, or when they lie exactly on a line.
    """
    if reason := _unanswerable(x, y):
        return Correlation(reason, None)
    r, n = _coefficient(x, y), len(x)
    if abs(r) > _PERFECT:
        reason = Undefined(
            f"The points lie exactly on a line, so the correlation is {r:.0f} and has no interval."
        )
        return Correlation(reason, None)
    return Correlation(_fisher(r, r, 1 / (n - 3)), _t_test(r, n))


def spearman(x: Floats, y: Floats) -> Correlation:
    """Spearman's rho, with the interval of Bonett and Wright (2000).

    The p-value is exact for up to 9 points. Beyond, it is from the t test, or from seeded shuffles
    where ties are heavy. Undefined under 4 points or with a side that hardly varies.
    """
    if reason := _unanswerable(x, y):
        return Correlation(reason, None)
    x, y, n = midranks(x), midranks(y), len(x)
    r = _coefficient(x, y)
    # Perfect ranks have an infinite z. They get the limit of ranks with two neighbours swapped.
    nearest = min(_PERFECT, 1 - 12 / (n**3 - n))
    center = r
    if abs(r) > _PERFECT:
        r = float(round(r))
        center = r * nearest
    estimate = _fisher(r, center, (1 + center**2 / 2) / (n - 3))
    if n <= _MOST_PERMUTED:
        return Correlation(estimate, _permutation_test(x, y, _orders(n)))
    # The t test finds too much where many points are tied, as the rates of a rare label are at 0.
    if n <= _MOST_SHUFFLED and 3 * max(_largest_tie(x), _largest_tie(y)) > n:
        order = np.lexsort((x, y))  # so that the order of the points makes no difference
        return Correlation(estimate, _permutation_test(x[order], y[order], _shuffles(n)))
    return Correlation(estimate, _t_test(center, n))


def _unanswerable(x: Floats, y: Floats) -> Undefined | None:
    if len(x) != len(y):
        raise ValueError(f"x and y must be of one length, got {len(x)} and {len(y)}")
    if len(x) < 4:
        return Undefined("A correlation needs at least 4 points.")
    if any([is_constant(x), is_constant(y)]):
        return Undefined("One of the two measures is the same at every point.")
    tied = max(_largest_tie(x), _largest_tie(y))
    if len(x) - tied < min(3, tied):
        return Undefined(
            "One of the two measures is the same at all but one or two points, so a correlation "
            "would rest on those alone."
        )
    return None


def _largest_tie(values: Floats) -> int:
    return int(np.unique(midranks(values), return_counts=True)[1].max())


def _coefficient(x: Floats, y: Floats) -> float:
    return float(np.corrcoef(x, y)[0, 1])


def _fisher(r: float, center: float, variance: float) -> Estimate:
    z, margin = atanh(center), ndtri(0.975) * sqrt(variance)
    return Estimate(r, min(r, tanh(z - margin)), max(r, tanh(z + margin)))


def _t_test(r: float, n: int) -> float:
    return float(betainc(n / 2 - 1, 0.5, 1 - r**2))


def _permutation_test(x: Floats, y: Floats, orders: Integers) -> float:
    """Twice the smaller tail. Ranks are halves, so sums of their products compare exactly."""
    sums, seen = np.einsum("pn,n->p", y[orders], x), np.sum(x * y)
    return min(1.0, 2 * float(min(np.mean(sums <= seen), np.mean(sums >= seen))))


def _shuffles(n: int) -> Integers:
    """The order that was seen comes first, so a p-value is never 0."""
    orders = np.tile(np.arange(n), (_SHUFFLES + 1, 1))
    orders[1:] = np.random.default_rng(0).permuted(orders[1:], axis=1)
    return orders


@cache
def _orders(n: int) -> NDArray[np.int8]:
    if n == 1:
        return np.zeros((1, 1), dtype=np.int8)
    return np.vstack([np.insert(_orders(n - 1), place, n - 1, axis=1) for place in range(n)])
