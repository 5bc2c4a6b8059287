"""Find a text's near-duplicates among many, in memory.

Nothing is sampled or estimated: the matches are those that `similarity` gives pair by pair.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import process
from rapidfuzz.distance import OSA

from core.duplicates.postings import MAX_TEXTS, Postings
from core.duplicates.similarity import MAX_TYPOS, NEAR, SHORT, overlap_score, typo_score
from core.duplicates.wording import Wording, trigrams, wording


@dataclass(frozen=True)
class Match:
    key: int
    # From NEAR to 1. It is 1 only if equal but for case, spacing, punctuation, accents and vowels.
    similarity: float


class DuplicateIndex:
    """Append-only, and not safe for threads. A key that is added twice can be found twice."""

    def __init__(self) -> None:
        self._keys: list[int] = []  # by row
        self._blocks: list[Postings] = []
        self._copies: dict[str, list[int]] = {}  # rows, by their letters
        self._short: dict[int, dict[int, str]] = {}  # letters, by their length and then row

    def add(self, entries: Iterable[tuple[int, str]]) -> None:
        remaining = iter(entries)
        while batch := [(key, wording(text)) for key, text in islice(remaining, MAX_TEXTS)]:
            self._add_block(Postings.of([text.outline for _, text in batch]))
            for row, (key, text) in enumerate(batch, start=len(self._keys)):
                self._keys.append(key)
                self._copies.setdefault(text.letters, []).append(row)
                if text.outline and len(text.letters) <= SHORT:
                    self._short.setdefault(len(text.letters), {})[row] = text.letters

    def similar(self, text: str) -> Iterator[Match]:
        """Every near-duplicate, the most similar first, and among equals the first added."""
        query = wording(text)
        if not (query.letters and self._keys):
            return iter(())
        scores = self._scores(query)
        rows = np.flatnonzero(scores >= NEAR)
        rows = rows[np.argsort(-scores[rows], kind="stable")]
        return (Match(self._keys[row], float(scores[row])) for row in rows)

    def _add_block(self, block: Postings) -> None:
        # Joining blocks of like size keeps them few, and seldom rebuilds a large one.
        while self._blocks and len(self._blocks[-1]) <= min(2 * len(block), MAX_TEXTS - len(block)):
            block = self._blocks.pop().followed_by(block)
        self._blocks.append(block)

    def _scores(self, query: Wording) -> NDArray[np.float64]:
        """By row. A score below NEAR may be too low."""
        grams = trigrams([query.outline])
        totals = np.concatenate([block.sizes for block in self._blocks]) + len(grams)
        scores = np.zeros(len(self._keys))
        # A very long query is near nothing, even if it holds every trigram of a row.
        if np.any(_may_be_near(totals - len(grams), totals)):
            shared = np.concatenate([block.shared(grams) for block in self._blocks])
            close = np.flatnonzero(_may_be_near(shared, totals))
            scores[close] = overlap_score(shared[close], totals[close])
        if query.outline and len(query.letters) <= SHORT:
            rows, typos = self._misspelt(query.letters)
            scores[rows] = np.maximum(scores[rows], typo_score(typos, totals[rows]))
        scores[self._copies.get(query.letters, [])] = 1.0
        return scores

    def _misspelt(self, letters: str) -> tuple[list[int], list[int]]:
        """The rows of short texts that are a few typos away, and how many typos."""
        found = [
            hit
            for length in range(len(letters) - MAX_TYPOS, len(letters) + MAX_TYPOS + 1)
            for hit in process.extract(
                letters,
                self._short.get(length, {}),
                scorer=OSA.distance,
                score_cutoff=MAX_TYPOS,
                limit=None,
            )
        ]
        return [row for _, _, row in found], [typos for _, typos, _ in found]


def _may_be_near(shared: NDArray[np.intp], totals: NDArray[np.intp]) -> NDArray[np.bool_]:
    """A cheap bound: `overlap_score` is never above the plain share of trigrams."""
    return 2 * shared / np.maximum(totals, 1) >= NEAR
