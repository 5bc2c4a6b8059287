"""How alike two prompts are in wording, from 0 to 1. Meaning is not compared.

The measure is the share of character trigrams that they have in common (Dice, 1945), which hardly
depends on the order of clauses. Two typos can spoil most trigrams of a short text, so short texts
are also compared letter by letter, and the better score counts.
"""

import numpy as np
from numpy.typing import ArrayLike, NDArray
from rapidfuzz.distance import OSA

from core.duplicates.wording import trigrams, wording

NEAR = 0.6
MAX_TYPOS = 2
# In letters. Two typos leave enough of the trigrams of any longer text.
SHORT = 64
# The most that texts with other letters can score.
NOT_EQUAL = 0.99

_SCALE = 1e9  # scores have nine decimal places


def similarity(a: str, b: str) -> float:
    """1 only if equal but for case, spacing, punctuation, accents and vowel marks.

    From `NEAR` up they are near-duplicates. A blank text is like nothing, and one of only emoji or
    punctuation is like its own copies alone.
    """
    one, other = wording(a), wording(b)
    if one.letters == other.letters:
        return 1.0 if one.letters else 0.0
    ours, theirs = trigrams([one.outline]), trigrams([other.outline])
    total = len(ours) + len(theirs)
    score = overlap_score(len(np.intersect1d(ours, theirs, assume_unique=True)), total)
    if all(text.outline and len(text.letters) <= SHORT for text in (one, other)):
        typos = OSA.distance(one.letters, other.letters)
        if typos <= MAX_TYPOS:
            score = np.maximum(score, typo_score(typos, total))
    return float(score)


def overlap_score(shared: ArrayLike, total: ArrayLike) -> NDArray[np.float64]:
    """The score of two texts that have `total` trigrams between them, and `shared` in common."""
    total = np.maximum(total, 1)
    return _finished((np.multiply(shared, 2) / total) ** _strictness(total))


def most_unshared(total: ArrayLike, score: float) -> NDArray[np.intp]:
    """Two texts cannot reach this `overlap_score` if more trigrams are in only one of them."""
    share = (score - 1 / _SCALE) ** (1 / _strictness(total))
    unshared: NDArray[np.float64] = np.multiply(total, 1 - share)
    return unshared.astype(np.intp)


def typo_score(typos: ArrayLike, total: ArrayLike) -> NDArray[np.float64]:
    """As if each typo spoiled a trigram and a half of each text, where it may spoil four."""
    return _finished(1 - np.multiply(typos, 3) / np.maximum(total, 1))


def _strictness(total: ArrayLike) -> NDArray[np.float64]:
    # A third of a short text is a word or two. A third of a long one is another question, and long
    # texts share many trigrams by chance. So NEAR asks for 60% of the first and 88% of the second.
    return _between(1, np.sqrt(np.divide(total, 100)), 4)


def _finished(score: NDArray[np.float64]) -> NDArray[np.float64]:
    # NumPy's powers may differ in the last bit between one number and many.
    return _between(0, np.rint(score * _SCALE) / _SCALE, NOT_EQUAL)


def _between(low: float, values: NDArray[np.float64], high: float) -> NDArray[np.float64]:
    """On a few values, np.clip and np.round spend most of their time on their arguments."""
    return np.minimum(np.maximum(values, low), high)
