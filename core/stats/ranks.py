"""Compare two small groups of numbers, such as the rates of two groups of models."""

from dataclasses import dataclass
from math import floor, sqrt

import numpy as np
from scipy.special import binom, ndtr, ndtri, stdtrit

from core.stats.estimate import Estimate, Undefined
from core.stats.ratings import Floats
from core.stats.ties import is_constant, midranks, noise_in

_EXACT_UP_TO = 2_500  # the smaller group's size times the size of both: 35 against 35
_MOST_LISTED = 1_000_000


@dataclass(frozen=True)
class RankTest:
    u: float  # the pairs in which the first group's value is higher, with ties as halves
    p_value: float
    shift: Estimate | Undefined
    exact: bool
    smallest_p: float  # the least that groups of these sizes could give


def mann_whitney(first: Floats, second: Floats) -> RankTest:
    """Mann and Whitney's (1947) two-sided test, with Hodges and Lehmann's (1963) shift.

    The p-value is twice the smaller tail: exact for small groups, with ties too, and otherwise
    normal with a continuity correction. The shift is second minus first. It is Undefined when the
    groups are too small for a 95% interval, or so tied that it would have no width.
    """
    m, n = len(first), len(second)
    if not m or not n:
        raise ValueError("both groups must have values")
    ranks = midranks(np.concatenate([first, second]))
    u = float(ranks[:m].sum() - m * (m + 1) / 2)
    smaller = ranks[:m] if m <= n else ranks[m:]
    exact = len(smaller) * (m + n) <= _EXACT_UP_TO
    if exact:
        chances, seen = _sum_chances(2 * ranks, len(smaller)), round(2 * smaller.sum())
        tail = min(chances[: seen + 1].sum(), chances[seen:].sum())
    else:
        spread = sqrt(m * n / (m + n - 1) * ranks.var())
        tail = ndtr((0.5 - abs(u - m * n / 2)) / spread) if spread else 0.5
    smallest = min(1.0, 2 / float(binom(m + n, m)))
    p_value = min(1.0, max(smallest, float(2 * tail)))
    return RankTest(u, p_value, _shift(first, second, exact=exact), exact, smallest)


def mean_gap(differences: Floats) -> Estimate | Undefined:
    """The mean, with Student's (1908) t interval. Undefined without two values that differ."""
    n = len(differences)
    if n < 2:
        return Undefined("An interval needs at least two differences.")
    if is_constant(differences):
        return Undefined("All the differences are the same, so nothing shows how much they vary.")
    mean = float(differences.mean())
    margin = float(stdtrit(n - 1, 0.975) * differences.std(ddof=1) / sqrt(n))
    return Estimate(mean, mean - margin, mean + margin)


def _sum_chances(scores: Floats, drawn: int) -> Floats:
    """The chance of each total, when `drawn` of these whole numbers are taken at random."""
    whole = np.sort(np.rint(scores).astype(int))
    ways = np.zeros((drawn + 1, whole[-drawn:].sum() + 1))
    ways[0, 0] = 1
    for score in whole:
        ways[1:, score:] += ways[:-1, : ways.shape[1] - score]
    return np.asarray(ways[drawn] / ways[drawn].sum())


def _shift(first: Floats, second: Floats, *, exact: bool) -> Estimate | Undefined:
    m, n = sorted((len(first), len(second)))
    pairs = m * n
    # How many differences lie beyond each limit. Ignoring ties errs on the wide side.
    if exact:
        chances = _sum_chances(np.arange(1.0, m + n + 1), m)[m * (m + 1) // 2 :]
        beyond = int(np.sum(np.cumsum(chances) <= 0.025 + 1e-12)) - 1
    else:
        beyond = floor(pairs / 2 - 0.5 - ndtri(0.975) * sqrt(pairs * (m + n + 1) / 12))
    if beyond < 0:
        return Undefined("The groups are too small to give a 95% interval for the shift.")
    places = [beyond, (pairs - 1) // 2, pairs // 2, pairs - 1 - beyond]
    low, below, above, high = _ordered_differences(first, second, places)
    if high - low <= noise_in(np.concatenate([first, second])):
        return Undefined("Too many values are tied to give an interval for the shift.")
    return Estimate((below + above) / 2, low, high)


def _ordered_differences(first: Floats, second: Floats, places: list[int]) -> list[float]:
    """Those at `places`, were all the differences of second minus first put in order."""
    if len(first) * len(second) <= _MOST_LISTED:
        listed = np.partition(np.subtract.outer(second, first).ravel(), places)
        return [float(listed[place]) for place in places]
    first, second = np.sort(first), np.sort(second)
    found = []
    for place in places:
        low, high = second[0] - first[-1], second[-1] - first[0]
        for _ in range(52):
            middle = (low + high) / 2
            enough = np.searchsorted(second, first + middle, side="right").sum() > place
            low, high = (low, middle) if enough else (middle, high)
        found.append(float(high))
    return found
