"""What the labelled rows, and the judge's scores, say of the rows with no label.

This is the PPI++ estimate of a mean (Angelopoulos, Duchi and Zrnic, 2023): the labelled rows'
mean, plus a weight times the gap between the scores of the unlabelled and the labelled rows. The
weight that gives the least variance is the slope of truth on score.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]

# With fewer labels, a stratum is pooled with the others like it.
LABELS_FOR_OWN_MEAN = 5
# With fewer, it shares the judge's weight with the others like it.
LABELS_FOR_OWN_WEIGHT = 50
# Scores that spread less than one odd label among the rest would make them cannot tune a weight.
_LEAST_SPREAD = 0.5
# Halfway between what a useless judge and a perfect one deserve.
_UNTUNED_WEIGHT = 0.5
_MOST_LEVERAGE = 0.75


@dataclass(frozen=True)
class Fit:
    # For every row. Their sum over the unlabelled rows is the estimate for those.
    predicted: Floats
    # For each labelled row: how many unlabelled rows it speaks for, and its pull on its own fit.
    stands_for: Floats
    leverage: Floats
    # The sizes of the strata that have no label of their own, and the rate predicted for them.
    unseen: tuple[int, ...] = ()
    unseen_rate: float = 0.0
    # How many rows hang on a weight that could not be tuned.
    untuned: float = 0.0
    # The strata with labels that share the judge's weight, and perhaps their mean, with another.
    borrowers: tuple[int, ...] = ()


def fit_unlabelled(
    scores: Floats, truth: Floats, strata: Integers, probabilities: Floats | None
) -> Fit | None:
    """`strata` are codes from 0. None where fewer than two labels speak for other rows."""
    unlabelled = np.isnan(truth)
    labelled = np.flatnonzero(~unlabelled)
    sizes = np.bincount(strata)
    open_rows = sizes - np.bincount(strata[labelled], minlength=len(sizes))
    stands_for, leverage = np.zeros((2, len(labelled)))
    if not open_rows.any():
        return Fit(truth, stands_for, leverage)

    own = strata[labelled]
    chances = 1 - open_rows[own] / sizes[own] if probabilities is None else probabilities[labelled]
    # A row that was sure to be labelled, or whose whole stratum is, speaks only for itself.
    speaks = (chances < 1) & (open_rows[own] > 0)
    if speaks.sum() < 2:
        return None
    counts = np.bincount(own[speaks], minlength=len(sizes))
    pool_of = _pools(counts, open_rows)
    pools, sample = pool_of[strata], labelled[speaks]
    pool, size = pools[sample], pool_of.max() + 1

    # Inverse-probability weights, less the row itself, that add up to each pool's unlabelled rows.
    rest = np.bincount(pool_of, open_rows, size)
    shares = 1 / chances[speaks] - 1
    shares /= np.bincount(pool, shares, size)[pool]
    weights = shares * rest[pool]
    mean_truth = np.bincount(pool, shares * truth[sample], size)
    mean_score = np.bincount(pool, shares * scores[sample], size)
    gap = np.bincount(pools, scores * unlabelled, size) - rest * mean_score

    centred = scores[sample] - mean_score[pool]
    errors = truth[sample] - mean_truth[pool]
    tuned_with = np.where(
        np.bincount(pool, minlength=size) < LABELS_FOR_OWN_WEIGHT, -1, range(size)
    )
    slopes, pulls = np.zeros(size), np.zeros(len(sample))
    adjusted, untuned = weights.copy(), 0.0
    span = np.ptp(scores)
    for code in np.unique(tuned_with[pool]) if span else ():
        inside, members = tuned_with[pool] == code, tuned_with == code
        x, w, total_gap = centred[inside], weights[inside], gap[members].sum()
        trust = min(1.0, x @ x / _LEAST_SPREAD)
        pull = trust * w * x / (w @ x**2) if trust > 1e-12 else np.zeros(len(x))
        slope = pull @ errors[inside] + (1 - trust) * _UNTUNED_WEIGHT
        # Steeper, and it would predict a difference of more than 1 between two rows.
        slopes[members] = np.clip(slope, -1 / span, 1 / span)
        adjusted[inside] += total_gap * pull
        pulls[inside] = pull * x
        untuned += (1 - trust) * abs(total_gap)

    stands_for[speaks] = np.maximum(adjusted, 0)
    leverage[speaks] = np.minimum(shares + pulls, _MOST_LEVERAGE)
    predicted = (mean_truth - slopes * mean_score)[pools] + slopes[pools] * scores
    predicted[labelled[~speaks]] = truth[labelled[~speaks]]
    unseen = (counts == 0) & (open_rows > 0)
    guess = np.clip(predicted[unseen[strata] & unlabelled].mean(), 0, 1) if unseen.any() else 0.0
    seen = np.flatnonzero(counts)
    teams = tuned_with[pool_of[seen]] + 1
    borrowers = tuple(seen[np.bincount(teams)[teams] > 1])
    return Fit(predicted, stands_for, leverage, tuple(open_rows[unseen]), guess, untuned, borrowers)


def _pools(counts: Integers, open_rows: Integers) -> Integers:
    """For each stratum, the stratum under whose code it is estimated."""
    pool_of = np.arange(len(counts))
    small = (counts < LABELS_FOR_OWN_MEAN) & (open_rows > 0)
    if not small.any():
        return pool_of
    large = np.flatnonzero(counts >= LABELS_FOR_OWN_MEAN)
    if counts[small].sum() < LABELS_FOR_OWN_MEAN and len(large):
        small[large[counts[large].argmin()]] = True
    pool_of[small] = small.argmax()
    return pool_of
