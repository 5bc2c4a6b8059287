"""Check a table of ratings, and count each item's votes.

Nothing here has the size of items x classes or raters x raters, so a column of free text or a
crowd of raters costs no more than its labels do.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

MISSING = -1

Integers = NDArray[np.integer[Any]]
Floats = NDArray[np.float64]

_CELLS_PER_BLOCK = 1 << 20


@dataclass(frozen=True)
class Votes:
    """A sparse table of counts: `count[j]` raters gave `item[j]` the class `code[j]`.

    Codes may have been renumbered, in their own order.
    """

    item: Integers
    code: Integers
    count: Floats
    labels: Floats  # how many labels each item has

    def disagreement(self) -> Floats:
        """For each item, the share of its pairs of labels that differ."""
        agreeing = np.bincount(self.item, weights=self.count * (self.count - 1))
        return 1 - agreeing / (self.labels * (self.labels - 1))

    def class_shares(self, weights: Floats) -> Floats:
        """The share of each class, with each item's weight split evenly among its labels."""
        totals = np.bincount(self.code, weights=self.count * (weights / self.labels)[self.item])
        return np.asarray(totals / totals.sum(), dtype=np.float64)

    def item_means(self, by_class: Floats) -> Floats:
        """For each item, the mean over its labels of a number that belongs to the class."""
        return np.bincount(self.item, weights=self.count * by_class[self.code]) / self.labels


def checked(
    ratings: ArrayLike, *, raters: int | None = None, classes: int | None = None
) -> Integers:
    """The ratings as an array. A wrong shape or code is the caller's bug, and raises ValueError."""
    table = np.asarray(ratings)
    if table.shape == (0,):
        table = table.reshape(0, raters or 0)
    if table.ndim != 2:
        raise ValueError(f"ratings must be items x raters, got shape {table.shape}")
    if raters is not None and table.shape[1] != raters:
        raise ValueError(f"ratings must have {raters} columns, got {table.shape[1]}")
    if table.size == 0:
        return table.astype(np.intp)
    if table.dtype.kind not in "iu":
        raise ValueError(f"ratings must be integer class codes, got {table.dtype}")
    if table.min() < MISSING:
        raise ValueError(f"class codes start at 0, with {MISSING} for missing; got {table.min()}")
    if classes is not None and table.max() >= classes:
        raise ValueError(f"class codes must be below classes={classes}, got {table.max()}")
    return table


def is_rated(table: Integers) -> NDArray[np.bool_]:
    """Which items have two labels or more."""
    return np.asarray(np.count_nonzero(table != MISSING, axis=1) >= 2)


def rated_clusters(clusters: ArrayLike | None, rated: NDArray[np.bool_]) -> Integers:
    """The cluster of each rated item. Without `clusters`, each item is its own."""
    if clusters is None:
        return np.arange(np.count_nonzero(rated))
    codes = np.asarray(clusters)
    if codes.shape != rated.shape:
        raise ValueError(f"clusters must have one entry per item ({len(rated)}), got {codes.shape}")
    return np.unique(codes[rated], return_inverse=True)[1]


def compact(codes: Integers) -> Integers:
    """Class codes that are small enough to index an array of counts."""
    if codes.max() < codes.size:
        return codes.astype(np.intp, copy=False)
    return np.unique(codes, return_inverse=True)[1].reshape(codes.shape)


def count_votes(table: Integers) -> Votes:
    """Count the votes in a table of one item or more, each with two labels or more."""
    step = max(1, _CELLS_PER_BLOCK // table.shape[1])
    blocks = [_runs(table[at : at + step], at) for at in range(0, len(table), step)]
    item, code, count = (np.concatenate(parts) for parts in zip(*blocks, strict=True))
    labels = np.bincount(item, weights=count).astype(np.float64, copy=False)
    return Votes(item, compact(code), count.astype(np.float64), labels)


def _runs(block: Integers, first_item: int) -> tuple[Integers, Integers, Integers]:
    """Once a row is sorted, the votes for a class are a run of equal codes."""
    raters = block.shape[1]
    cells = np.sort(block, axis=1).ravel()
    opens_run = np.empty(cells.size, dtype=bool)
    opens_run[1:] = cells[1:] != cells[:-1]
    opens_run[::raters] = True
    starts = np.flatnonzero(opens_run)
    lengths = np.diff(starts, append=cells.size)
    given = cells[starts] != MISSING
    starts = starts[given]
    return first_item + starts // raters, cells[starts], lengths[given]
