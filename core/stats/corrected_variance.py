"""The uncertainty of a fitted rate, as the parts from which its interval is worked out."""

import numpy as np

from core.stats.corrected_fit import Fit, Floats, Integers
from core.stats.corrected_interval import Part

# Labelled rows make one part if their predictions lie between the same two of these, and their
# weights within a factor of _WEIGHT_RATIO.
_EDGES = np.array([0.02, 0.1, 0.3, 0.5, 0.7, 0.9, 0.98])
_WEIGHT_RATIO = 3


def sampling_parts(fit: Fit, truth: Floats) -> tuple[list[Part], list[Part]]:
    """From labelling only some rows: parts that divide the rows, and parts that only add doubt."""
    labelled = ~np.isnan(truth)
    seen, predicted, rows = truth[labelled], fit.predicted[labelled], len(truth)
    weights = (1 + fit.stands_for) / rows
    # It holds the finite-population correction: a row that speaks only for itself adds nothing.
    spreads = weights * fit.stands_for / rows
    heaviness = np.log(weights.max() / weights) // np.log(_WEIGHT_RATIO)
    cells = heaviness.astype(int) * (len(_EDGES) + 1) + np.searchsorted(_EDGES, predicted)
    cells = 2 * cells + (fit.stands_for > 0)
    sums = (np.bincount(cells, each).tolist() for each in (weights, weights * seen, spreads))
    parts = [
        Part(weight, min(1.0, events / weight), spread / weight)
        for weight, events, spread in zip(*sums, strict=True)
        if weight
    ]

    others = []
    variance = spreads @ ((seen - predicted) ** 2 / (1 - fit.leverage))
    if (between := variance - sum(part.variance for part in parts)) > 0:
        step = spreads.sum()
        others.append(Part(4 * between / step, 0.5, step))
    # Each guess is as uncertain as if it rested on one label.
    if unseen := sum(fit.unseen):
        step = sum(size**2 for size in fit.unseen) / unseen / rows
        others.append(Part(unseen / rows, fit.unseen_rate, step))
    others.append(Part(fit.untuned / rows, 0.5, fit.untuned / rows))
    return parts, others


def population_parts(parts: list[Part], effective_rows: float) -> list[Part]:
    """Adds the chance in which rows came to hand: within the parts, and in their sizes."""
    step = 1 / effective_rows
    total = sum(part.weight for part in parts)
    rate = sum(part.weight * part.share for part in parts) / total
    widened = [part._replace(step=part.step + step) for part in parts]
    if not 0 < rate < 1:
        return widened
    between = sum(part.weight * (part.share - rate) ** 2 for part in parts) / total
    return [*widened, Part(between / (rate * (1 - rate)), rate, step)]


def design_effect(fit: Fit, truth: Floats, rate: float, clusters: Integers) -> float:
    """How many times clustering multiplies the variance of the true rate of the rows in hand.

    As in `clustered_rate`, two clusters of all events and two of none are added, since near 0 or 1
    a sample often lacks the few clusters that would show how alike their rows are.
    """
    labelled = ~np.isnan(truth)
    values = fit.predicted - rate
    values[labelled] += (1 + fit.stands_for) * (truth - fit.predicted)[labelled]
    totals = np.bincount(clusters, values)
    # Only products of different rows: a weighted row's own square would count the sampling again.
    spread = len(truth) * rate * (1 - rate) + totals @ totals - values @ values
    size = len(truth) / len(totals)
    rows = len(truth) + 4 * size
    share = (len(truth) * rate + 2 * size) / rows
    spread += 2 * size**2 * (share**2 + (1 - share) ** 2)
    return max(1.0, float(spread / (rows * share * (1 - share))))
