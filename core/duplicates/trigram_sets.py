"""The trigrams of many texts, for counting or bounding how many two of them do not share.

A text's signature has one bit for each group of trigrams, which says whether the text holds an odd
number of them. Where two signatures differ, some trigram of that group is in only one of the texts.
So the bits that differ are never more than the unshared trigrams.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from core.duplicates.wording import run_starts, trigrams

WIDEST = 64  # a signature's words, of 64 bits each

# These two bound the working memory.
_BATCH_TEXTS = 2048
_BATCH_CHARACTERS = 1_000_000


class TrigramSets:
    """Texts are numbered from 0. Not safe for threads."""

    def __init__(self, outlines: Sequence[str]) -> None:
        batches = [(trigrams(batch), len(batch)) for batch in _batches(outlines)]
        known = _distinct(np.concatenate([_distinct(each >> np.uint64(32)) for each, _ in batches]))
        self._grams: list[NDArray[np.uint32]] = []
        signatures = []
        while batches:
            pairs, count = batches.pop(0)
            by_text = pairs << 32 | np.searchsorted(known, pairs >> 32).astype(np.uint64)
            by_text.sort()
            texts, grams = (by_text >> 32).astype(np.intp), by_text.astype(np.uint32)
            bounds = np.searchsorted(texts, np.arange(count + 1)).tolist()
            self._grams += [grams[start:end] for start, end in pairwise(bounds)]
            signatures.append(_signatures(texts, grams, count))
        self.sizes = np.array([len(grams) for grams in self._grams], dtype=np.intp)
        self._folded = {WIDEST: np.concatenate(signatures)}
        self._held = np.zeros(len(known), dtype=bool)

    def signatures(self, words: int) -> NDArray[np.uint64]:
        """By text. Fewer words are quicker to compare, and bound less closely."""
        if words not in self._folded:
            widest = self._folded[WIDEST]
            columns = [np.bitwise_xor.reduce(widest[:, at::words], axis=1) for at in range(words)]
            self._folded[words] = np.stack(columns, axis=1)
        return self._folded[words]

    def least_unshared(self, text: int, others: NDArray[np.intp], words: int) -> NDArray[np.uint16]:
        signatures = self.signatures(words)
        differing = signatures.take(others, axis=0)
        differing ^= signatures[text]
        counts: NDArray[np.uint16] = np.einsum("ij->i", np.bitwise_count(differing), dtype="u2")
        return counts

    def shared(self, text: int, others: NDArray[np.intp]) -> NDArray[np.intp]:
        """Each of the others must have a trigram."""
        sizes = self.sizes[others]
        self._held[self._grams[text]] = True
        held = self._held.take(np.concatenate([self._grams[other] for other in others.tolist()]))
        self._held[self._grams[text]] = False
        return np.add.reduceat(held, sizes.cumsum() - sizes, dtype=np.intp)


def _batches(outlines: Sequence[str]) -> Iterator[Sequence[str]]:
    start = characters = 0
    for at, outline in enumerate(outlines):
        if at - start == _BATCH_TEXTS or characters > _BATCH_CHARACTERS:
            yield outlines[start:at]
            start, characters = at, 0
        characters += len(outline)
    yield outlines[start:]


def _distinct(values: NDArray[np.uint64]) -> NDArray[np.uint64]:
    values.sort()
    return values[run_starts(values)]


def _signatures(
    texts: NDArray[np.intp], grams: NDArray[np.uint32], count: int
) -> NDArray[np.uint64]:
    words = np.zeros(count * WIDEST, dtype=np.uint64)
    # Bits fill before words, so that the few trigrams of a template stay apart when folded.
    bits = np.uint64(1) << (grams % 64).astype(np.uint64)
    np.bitwise_xor.at(words, texts * WIDEST + grams // 64 % WIDEST, bits)
    return words.reshape(count, WIDEST)
