"""Number the distinct codes in a column, and sum over groups, quickly at a million rows."""

import numpy as np
from numpy.typing import NDArray

from core.stats.ratings import Floats, Integers

Mask = NDArray[np.bool_]
Indices = NDArray[np.intp]


def renumber(codes: Integers) -> tuple[Indices, Indices]:
    """The distinct codes in order, and the place of each row's code among them."""
    wide = np.asarray(codes, dtype=np.intp)
    if not len(wide):
        return wide, wide
    if wide.min() < 0:
        raise ValueError(f"codes must not be negative, got {wide.min()}")
    span = int(wide.max()) + 1
    if span > 4 * len(wide):
        order, distinct, in_order = sort_codes(wide)
        places = np.empty(len(wide), dtype=np.intp)
        places[order] = in_order
        return distinct, places
    # A table of the codes that occur is several times faster than sorting.
    seen = np.zeros(span, dtype=bool)
    seen[wide] = True
    distinct = np.flatnonzero(seen)
    if len(distinct) == span:
        return distinct, wide
    places = np.empty(span, dtype=np.intp)
    places[distinct] = np.arange(len(distinct))
    return distinct, places[wide]


def sort_codes(codes: Indices) -> tuple[Indices, Indices, Indices]:
    """The rows in order of their codes, the distinct codes, and each sorted row's place in them."""
    bits = len(codes).bit_length()
    if int(codes.max(initial=0)).bit_length() + bits < 64:
        # Sorting codes with their row numbers packed in is several times faster than argsort.
        packed = np.sort(codes << bits | np.arange(len(codes)))
        order, ordered = packed & ((1 << bits) - 1), packed >> bits
    else:
        order = np.argsort(codes)
        ordered = codes[order]
    new = np.ones(len(codes), dtype=bool)
    new[1:] = ordered[1:] != ordered[:-1]
    return order, ordered[new], np.cumsum(new) - 1


def row_weights(weights: Floats, rows: int) -> Floats:
    """Check the weights, and scale them to average 1."""
    if weights.shape != (rows,):
        raise ValueError(f"weights must have one entry per row ({rows}), got {weights.shape}")
    if not np.all(np.isfinite(weights) & (weights > 0)):
        raise ValueError("weights must be finite and above 0")
    return weights / weights.mean() if rows else weights


class Runs:
    """Groups that lie one after another in an array. A group may be empty."""

    def __init__(self, lengths: Integers) -> None:
        self._lengths = lengths
        self._filled = lengths > 0
        self._starts = (np.cumsum(lengths) - lengths)[self._filled]

    def sum(self, values: Floats | Mask) -> Floats:
        sums = np.zeros(len(self._lengths))
        sums[self._filled] = np.add.reduceat(
            values, self._starts, dtype=np.int32 if values.dtype == bool else None
        )
        return sums

    def repeat(self, values: Floats) -> Floats:
        """Each group's value, once for each of its entries."""
        return np.repeat(values, self._lengths)
