"""Shares and differences for many groups of rows at once, clustered within each group."""

from copy import copy
from dataclasses import dataclass

import numpy as np

from core.stats.codes import Mask, Runs, renumber, row_weights, sort_codes
from core.stats.differences import clustered_differences
from core.stats.estimate import Estimate, Undefined
from core.stats.rates import clustered_rates, typical_size
from core.stats.ratings import Floats, Integers


@dataclass(frozen=True)
class Share:
    """`count` and `n` are rows, whatever their weights."""

    estimate: Estimate | Undefined
    count: int
    n: int


class Tally:
    """Rows, indexed once by group and cluster. Every array has one entry per row.

    `groups` are codes in range(size). `weights` are the inverses of the rows' chances of being
    drawn.
    """

    def __init__(
        self, groups: Integers, size: int, clusters: Integers, weights: Floats | None = None
    ) -> None:
        if len(groups) != len(clusters):
            raise ValueError(f"got {len(groups)} groups for {len(clusters)} clusters")
        if len(groups) and not 0 <= groups.min() <= groups.max() < size:
            raise ValueError(f"groups must be codes in range({size})")
        distinct, places = renumber(clusters)
        span = max(1, len(distinct))
        # A cell is the rows of one cluster in one group. Cells are in the order of their groups.
        self._order, keys, self._cell = sort_codes(groups.astype(np.intp) * span + places)
        self._cells = len(keys)
        self._runs = Runs(np.bincount(keys // span, minlength=size))
        self._rows = Runs(np.bincount(groups, minlength=size))
        self._weights = None if weights is None else row_weights(weights, len(groups))[self._order]

    def reweighted(self, weights: Floats) -> "Tally":
        """The same rows, which need not be indexed again."""
        other = copy(self)
        other._weights = row_weights(weights, len(self._order))[self._order]
        return other

    def shares(self, hits: Mask, among: Mask | None = None) -> list[Share]:
        """Each group's `clustered_rate` of hits, over its rows in `among`.

        Weights are scaled to sum to Kish's (1965) effective number of rows within the group.
        A group without rows is Undefined.
        """
        among = np.ones(len(self._order), dtype=bool) if among is None else self._sorted(among)
        hits = self._sorted(hits) & among
        counts, sizes = self._by_cell(hits), self._by_cell(among)
        total = self._runs.sum(sizes)
        if self._weights is None:
            count, n, scale = self._runs.sum(counts), total, np.ones(len(total))
        else:
            count, n = self._rows.sum(hits), self._rows.sum(among)
            squares = self._rows.sum(among * self._weights**2)
            scale = np.divide(total, squares, out=np.ones(len(n)), where=n > 0)
        padding = typical_size(sizes, self._runs)
        estimates = clustered_rates(counts, sizes, self._runs, padding=padding, scale=scale)
        return list(map(Share, estimates, count.astype(int).tolist(), n.astype(int).tolist()))

    def differences(self, hits: Mask, first: Mask, second: Mask) -> list[Estimate | Undefined]:
        """Each group's `clustered_difference`: the share among `second` minus among `first`."""
        hits, first, second = map(self._sorted, (hits, first, second))
        sums = map(self._by_cell, (hits & first, first, hits & second, second))
        return clustered_differences(*sums, runs=self._runs)

    def _sorted(self, rows: Mask) -> Mask:
        if len(rows) != len(self._order):
            raise ValueError(f"got a mask of {len(rows)} for {len(self._order)} rows")
        return np.asarray(rows, dtype=bool).take(self._order)

    def _by_cell(self, rows: Mask) -> Floats:
        """The weight of these sorted rows in each cell."""
        values = rows.astype(np.float64) if self._weights is None else rows * self._weights
        if self._cells == len(rows):
            return values
        return np.asarray(np.bincount(self._cell, values), dtype=np.float64)
