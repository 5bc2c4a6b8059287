"""For many queries, the rows that share most of their trigrams.

Nearly every pair is ruled out by its sizes, or by a few words of its signatures.
"""

from bisect import bisect_left
from collections.abc import Mapping
from functools import partial
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from core.duplicates.shortlist import FEW, Rows, Scores, Shortlist
from core.duplicates.similarity import NEAR, most_unshared, overlap_score
from core.duplicates.trigram_sets import WIDEST, TrigramSets

# Where more rows than this may be near, this many of the likeliest are searched first.
CROWD = 384

# Signatures that are compared in turn while many rows remain.
_CLOSER_LOOKS = (16, WIDEST)
_FIRST_LOOKS = (2, 3, 4, 5, 6, 8, 11, 16, 22, 32)


def add_overlapping(sets: TrigramSets, rows: Rows, shortlists: Mapping[int, Shortlist]) -> None:
    """`rows`, in rising order, and the keys of `shortlists` are texts of `sets`."""
    sizes = sets.sizes
    rows = rows[sizes[rows] > 0]
    row_sizes, size_at = np.unique(sizes[rows], return_inverse=True)
    for size, queries in groupby(sorted(shortlists, key=sizes.item), key=sizes.item):
        limits = most_unshared(size + row_sizes, NEAR)
        fitting = (np.abs(row_sizes - size) <= limits)[size_at]
        if fitting.any():
            window = _Window(sets, size, rows[fitting], limits[size_at[fitting]])
            for query in queries:
                window.search(query, shortlists[query])


class _Window:
    """The rows that are neither too long nor too short for queries of one size."""

    def __init__(self, sets: TrigramSets, size: int, rows: Rows, limits: NDArray[np.intp]) -> None:
        self._sets, self._size, self._rows = sets, size, rows
        # Unrelated signatures differ in up to half their bits, which must be well over the limit.
        bits = 2.4 * limits.mean() + 90
        self._words = next((words for words in _FIRST_LOOKS if 64 * words >= bits), WIDEST)
        self._signatures = sets.signatures(self._words)
        self._columns = np.ascontiguousarray(self._signatures.take(rows, axis=0).T)
        # Adding bytes is several times faster. A sum that wraps around is still a lower bound.
        self._limits = limits.astype(np.uint8 if self._words <= 6 and limits.max() < 256 else "u4")

    def search(self, query: int, shortlist: Shortlist) -> None:
        end = self._rows.searchsorted(shortlist.before)
        unshared = np.zeros(end, dtype=self._limits.dtype)
        for column, word in zip(self._columns, self._signatures[query], strict=True):
            unshared += np.bitwise_count(column[:end] ^ word)
        passing = unshared <= self._limits[:end]
        if np.count_nonzero(passing) > CROWD:
            likeliest = _least(unshared, int(self._limits.max()))
            self._search_crowd(query, shortlist, self._rows[likeliest], unshared[likeliest])
            # Proving that none of the rest is a little better would take minutes for a template.
            if shortlist.full:
                return
        (passed,) = passing.nonzero()
        if len(passed) <= FEW:
            shortlist.score_all(self._rows[passed], partial(self._scores, query))
        else:
            self._search_crowd(query, shortlist, self._rows[passed], unshared[passed])

    def _search_crowd(
        self, query: int, shortlist: Shortlist, rows: Rows, unshared: NDArray[np.unsignedinteger]
    ) -> None:
        """Templates make thousands of rows near. Scoring the likeliest rules out most others."""
        score = partial(self._scores, query)
        looks = _CLOSER_LOOKS if len(rows) > CROWD else _CLOSER_LOOKS[-1:]
        for words in (words for words in looks if words > self._words):
            if len(rows) > CROWD:
                likeliest = np.argpartition(unshared.astype(np.int32), FEW // 3)[: FEW // 3]
                shortlist.score_all(np.append(rows[: FEW // 6], rows[likeliest]), score)
                rows = self._within_reach(shortlist, rows, unshared)
            if len(rows) <= FEW:
                shortlist.score_all(rows, score)
                return
            unshared = self._sets.least_unshared(query, rows, words)
        totals = self._size + self._sets.sizes[rows]
        at_most = overlap_score((totals - unshared) // 2, totals)
        shortlist.score_best_first(rows, at_most, score)

    def _within_reach(
        self, shortlist: Shortlist, rows: Rows, unshared: NDArray[np.unsignedinteger]
    ) -> Rows:
        end = rows.searchsorted(shortlist.before)
        sizes = self._sets.sizes.take(rows[:end])
        limits = most_unshared(self._size + np.arange(sizes.max(initial=0) + 1), shortlist.floor)
        return rows[:end].compress(unshared[:end] <= limits.take(sizes))

    def _scores(self, query: int, rows: Rows) -> Scores:
        return overlap_score(self._sets.shared(query, rows), self._size + self._sets.sizes[rows])


def _least(counts: NDArray[np.unsignedinteger], limit: int) -> Rows:
    """The places of the CROWD lowest, in order. Counting is many times faster than partitioning."""
    cut = bisect_left(range(limit), CROWD, key=lambda most: int(np.count_nonzero(counts <= most)))
    (below,), (tied,) = (counts < cut).nonzero(), (counts == cut).nonzero()
    return np.sort(np.append(below, tied[: CROWD - len(below)]))
