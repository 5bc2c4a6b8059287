"""The doubt that is left where a stratum borrows the judge's errors from other strata.

If a stratum's few labels all fall on responses that the judge called refusals, they show nothing of
what the judge misses there, and the fit takes that from its pool. Among many strata of like weight,
such differences show in the labels' scatter. Where a few strata carry the weight, they do not.
"""

import numpy as np

from core.stats.corrected_fit import Fit, Floats, Integers
from core.stats.corrected_interval import Part

# A stratum's share of the squared weights. Its doubt counts from the first, and in full from the
# second.
_DOMINANCE = (0.05, 0.2)
# Its labels on one side of the judge. The doubt fades from the first, and is gone at the second.
_OWN_LABELS = (1, 4)
# What the pool's word is worth. A whole label would rule out a judge that is always wrong there.
_POOL_IN_LABELS = 0.25


def borrowed_parts(fit: Fit, scores: Floats, truth: Floats, strata: Integers) -> list[Part]:
    """For each side of the judge, a stratum's rows that its own labels do not stand for."""
    if not fit.borrowers:
        return []
    unlabelled = np.isnan(truth)
    own, size = strata[~unlabelled], strata.max() + 1
    open_rows, counts = np.bincount(strata, unlabelled), np.bincount(own, minlength=size)
    squares = open_rows**2 / np.maximum(counts, 1) * (counts > 0)
    dominance = np.interp(squares / squares.sum(), _DOMINANCE, (0, 1))
    if not (exposed := [code for code in fit.borrowers if dominance[code]]):
        return []

    # A probability puts a row partly on each side.
    high = (scores - scores.min()) / (np.ptp(scores) or 1)
    predicted, parts = np.clip(fit.predicted, 0, 1), []
    for side in (high, 1 - high):
        rows, events = (np.bincount(strata, side * unlabelled * each) for each in (1, predicted))
        labels, met = (np.bincount(own, side[~unlabelled] * w, size) for w in (1, fit.stands_for))
        for code in exposed:
            counted = dominance[code] * np.interp(labels[code], _OWN_LABELS, (1, 0))
            weight = counted * (rows[code] - met[code]) / len(truth)
            if weight > 1e-12:
                # As if its labels there stood for all its rows: rows² - met² more variance.
                both = (rows[code] + met[code]) / len(truth)
                step = counted * both / (_POOL_IN_LABELS + labels[code])
                parts.append(Part(weight, events[code] / rows[code], step))
    return parts
