"""Reduce a text to what is compared: its letters, and its runs of three characters."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import regex
from numpy.typing import NDArray

from core.duplicates.frame_words import SPACED, UNSPACED
from db.text import searchable

# A frame word shrinks to one private-use character, so that it weighs little.
_SHRUNK = {word: chr(0xF0000 + at) for at, word in enumerate(SPACED + UNSPACED)}
_PUNCTUATION = regex.compile(r"[\p{P}\p{Cc}]+")
_ASCII_PUNCTUATION = {code: _PUNCTUATION.sub(" ", chr(code)) for code in range(128)}
_HAN = re.compile("([\u3400-\u9fff\U00020000-\U0003ffff]+)")
_HAN_FRAME = re.compile(f"({'|'.join(sorted(UNSPACED, key=len, reverse=True))})")
_MIXER = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True)
class Wording:
    # Equal for texts that differ only in case, spacing, punctuation, accents and vowel marks.
    letters: str
    # What trigrams are cut from. Empty for a text with no words, which is like its copies only.
    outline: str


def wording(text: str) -> Wording:
    whole = text.isascii() or _HAN.search(text)
    parts = [_reduced(text)] if whole else list(map(_reduced_word, text.split()))
    letters = "".join([letters for letters, _ in parts])
    if not any(map(str.isalnum, letters)):
        return Wording(searchable(text).replace(" ", ""), "")
    return Wording(letters, " " + "".join([outline for _, outline in parts]))


def _reduced(text: str) -> tuple[str, str]:
    """The letters and the outline of a piece of text."""
    text = searchable(text).replace("'", "")
    if text.isascii():
        words = text.translate(_ASCII_PUNCTUATION).split()
    else:
        words = _PUNCTUATION.sub(" ", text).split()
        if _HAN.search(text):
            words = _han_words(" ".join(words))
    outline = "".join([_SHRUNK.get(word) or word + " " for word in words])
    return "".join(words).replace(" ", ""), outline


def _han_words(text: str) -> list[str]:
    """Spaces go between characters, but for frame words. Trigrams are then characters and pairs."""
    pieces = " ".join(_HAN_FRAME.split(" ".join(_HAN.split(text)))).split()
    return [p if p in _SHRUNK or not _HAN.match(p) else " ".join(p) for p in pieces]


# Beyond ASCII, normalising is most of the work of building an index, and words recur.
_reduced_word = lru_cache(maxsize=50_000)(_reduced)


def trigrams(outlines: Sequence[str]) -> NDArray[np.uint64]:
    """Each outline's distinct trigrams, sorted: a 32-bit hash, then 32 bits for which outline."""
    points = np.frombuffer("".join(outlines).encode("utf-32-le"), dtype="<u4")
    lengths = [len(outline) for outline in outlines]
    rows = np.repeat(np.arange(len(outlines), dtype=np.uint32), lengths)
    hashes = np.zeros(len(points[2:]), dtype=np.uint64)
    for column in (points[:-2], points[1:-1], points[2:]):
        hashes += column
        hashes *= _MIXER
    hashes &= np.uint64(0xFFFFFFFF00000000)
    hashes |= rows[2:]
    hashes = hashes[rows[:-2] == rows[2:]]
    hashes.sort()
    return np.compress(run_starts(hashes), hashes)


def run_starts(ordered: NDArray[np.unsignedinteger]) -> NDArray[np.bool_]:
    """Where a sorted array has a new value. Many times faster than `np.unique`."""
    new = np.ones(len(ordered), dtype=bool)
    new[1:] = ordered[1:] != ordered[:-1]
    return new
