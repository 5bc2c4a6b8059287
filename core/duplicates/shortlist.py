"""One query's best matches so far, and what it takes to join them."""

from collections.abc import Callable, Iterable

import numpy as np
from numpy.typing import NDArray

from core.duplicates.index import Match
from core.duplicates.similarity import NEAR, NOT_EQUAL

Rows = NDArray[np.intp]
Scores = NDArray[np.float64]

# Scoring this many rows takes about as long as finding out which of them need it.
FEW = 48


class Shortlist:
    """Holds the `most` best of the rows below `before`. A row offered twice keeps its best."""

    __slots__ = ("_most", "_scores", "before", "floor")

    def __init__(self, most: int, before: int) -> None:
        self._most = most
        self._scores: dict[int, float] = {}  # by row, the best first
        self.before = before  # no row from here on can join, unless it is a copy
        self.floor = NEAR  # nor can a lower score

    @property
    def full(self) -> bool:
        return len(self._scores) == self._most

    def matches(self) -> list[Match]:
        return [Match(row, score) for row, score in self._scores.items()]

    def add(self, rows: Iterable[int], scores: Iterable[float]) -> None:
        held, changed = self._scores, False
        for row, score in zip(rows, scores, strict=True):
            if score >= self.floor and score > held.get(row, 0):
                held[row], changed = score, True
        if not changed:
            return
        best = sorted(held.items(), key=lambda each: (-each[1], each[0]))[: self._most]
        self._scores = dict(best)
        if len(best) == self._most:
            last, self.floor = best[-1]
            if self.floor >= NOT_EQUAL:
                self.before = last if self.floor == NOT_EQUAL else 0

    def score_all(self, rows: Rows, score: Callable[[Rows], Scores]) -> None:
        if not len(rows):
            return
        scores = score(rows)
        if len(rows) > FEW:
            (able,) = (scores >= self.floor).nonzero()
            best = able[np.lexsort((rows[able], -scores[able]))[: self._most]]
            rows, scores = rows[best], scores[best]
        self.add(rows.tolist(), scores.tolist())

    def score_best_first(
        self, rows: Rows, at_most: Scores, score: Callable[[Rows], Scores]
    ) -> None:
        """Stops once none of the rest could join. `rows` are in rising order."""
        order = np.argsort(-at_most, kind="stable")
        rows, at_most, count = rows[order], at_most[order], FEW
        while len(rows):
            self.score_all(rows[:count], score)
            last = next(reversed(self._scores)) if self.full else self.before
            rows, at_most = rows[count:], at_most[count:]
            able = (at_most > self.floor) | ((at_most == self.floor) & (rows < last))
            rows, at_most, count = rows[able], at_most[able], 2 * count
