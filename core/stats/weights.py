"""Weigh a sample back to its population, by the inverse of each item's chance of being drawn."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from core.stats.ratings import Floats


def sampling_weights(probabilities: ArrayLike | None, kept: NDArray[np.bool_]) -> Floats:
    """The weight of each kept item. They average 1, and are exactly 1 if all chances are equal."""
    if probabilities is None:
        return np.ones(np.count_nonzero(kept))
    chances = np.asarray(probabilities, dtype=np.float64)
    if chances.shape != kept.shape:
        raise ValueError(
            f"probabilities must have one entry per item ({len(kept)}), got {chances.shape}"
        )
    chances = chances[kept]
    if not np.all(np.isfinite(chances) & (chances > 0)):
        raise ValueError(f"probabilities must be finite and above 0, got {chances.min()}")
    if not len(chances):
        return chances
    weights = chances.min() / chances
    return np.asarray(weights / weights.mean())


def unseen_weight(weights: Floats) -> float:
    """The weight to allow for in an error that the sample happens not to show.

    Errors hide best where few items were drawn, so this leans to the heaviest weights: it is their
    mean, with each counted by its part in the variance.
    """
    return float(np.sum(weights**3) / np.sum(weights**2))
