"""For a few thousand texts, which of them hold each trigram."""

from collections.abc import Sequence
from typing import Self

import numpy as np
from numpy.typing import NDArray

from core.duplicates.wording import run_starts, trigrams

# Small enough for 16-bit rows, and that building or joining takes little time and memory.
MAX_TEXTS = 4096


class Postings:
    """An inverted index that never changes. Texts are rows, numbered from 0."""

    def __init__(self, pairs: NDArray[np.uint64], texts: int) -> None:
        """`pairs` is in the form that `trigrams` gives."""
        hashes = (pairs >> 32).astype(np.uint32)
        starts = np.flatnonzero(run_starts(hashes))
        self._hashes = hashes[starts]
        self._bounds = np.append(starts, len(pairs)).astype(np.uint32)
        self._rows = pairs.astype(np.uint16)
        self.sizes = np.bincount(self._rows, minlength=texts)

    @classmethod
    def of(cls, outlines: Sequence[str]) -> Self:
        return cls(trigrams(outlines), len(outlines))

    def __len__(self) -> int:
        return len(self.sizes)

    def followed_by(self, other: "Postings") -> "Postings":
        pairs = np.concatenate([self._pairs(), other._pairs() + np.uint64(len(self))])
        pairs.sort()
        return Postings(pairs, len(self) + len(other))

    def shared(self, query: NDArray[np.uint64]) -> NDArray[np.intp]:
        """For each row, how many it holds of one text's `trigrams`."""
        hashes = (query >> 32).astype(np.uint32)
        starts = self._bounds[np.searchsorted(self._hashes, hashes, side="left")]
        ends = self._bounds[np.searchsorted(self._hashes, hashes, side="right")]
        held = starts < ends
        spans = zip(starts[held].tolist(), ends[held].tolist(), strict=True)
        rows = np.concatenate([self._rows[:0], *(self._rows[start:end] for start, end in spans)])
        return np.bincount(rows, minlength=len(self))

    def _pairs(self) -> NDArray[np.uint64]:
        return np.repeat(self._hashes.astype(np.uint64) << 32, np.diff(self._bounds)) | self._rows
