"""The letters of many short texts, for bounding how few typos lie between two of them."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from core.duplicates.similarity import SHORT

# Letters are told apart by this many of their lowest bits.
_BITS = 5
_GROUPS = 1 << _BITS


class Spellings:
    """Texts are numbered from 0, and have at most SHORT letters: one for each bit of a word."""

    def __init__(self, letters: Sequence[str]) -> None:
        self.lengths = np.array([len(each) for each in letters], dtype=np.intp)
        points = np.array(letters, dtype=f"<U{SHORT}").view("<u4").reshape(-1, SHORT)
        groups = points.astype(np.uint8) % _GROUPS
        held = points > 0
        counts = np.stack([(held & (groups == at)).sum(1, "u1") for at in range(_GROUPS)], axis=1)
        # Two bits of Gray code for each group: one letter more or less changes one bit.
        gray = counts ^ counts >> 1
        self.tallies = _words(np.hstack([gray & 1, gray & 2]))
        self._planes = np.stack([_words(groups & 1 << bit) for bit in range(_BITS)])

    def out_of_place(self, text: int, others: NDArray[np.intp]) -> NDArray[np.uint8]:
        """How many letters of each other text are not at or near the same place in this one.

        Between texts that are one or two typos apart, there are no more of these than typos.
        """
        own, theirs = self._planes[:, text, None], self._planes.take(others, axis=1)

        def unlike(moved: NDArray[np.integer]) -> NDArray[np.uint64]:
            places: NDArray[np.uint64] = np.bitwise_or.reduce(theirs ^ moved)
            return places

        strays = unlike(own) & unlike(own << 1) & unlike(own >> 1)
        # Two typos move a letter by two places only if they change the length.
        if (unequal := self.lengths[others] != self.lengths[text]).any():
            strays = np.where(unequal, strays & unlike(own << 2) & unlike(own >> 2), strays)
        counts: NDArray[np.uint8] = np.bitwise_count(strays)
        return counts


def _words(bits: NDArray[np.integer]) -> NDArray[np.uint64]:
    return np.packbits(bits, axis=1, bitorder="little").view("<u8").ravel()
