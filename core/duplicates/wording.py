"""Reduce a text to what is compared: its letters, and its runs of three characters."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import regex
from numpy.typing import NDArray

from core.duplicates.frame_words import SPACED, UNSPACED
from db.text import searchable

# A frame word shrinks to one private-use character, so that it weighs little.
_SHRUNK = {word: chr(0xF0000 + at) for at, word in enumerate(SPACED + UNSPACED)}
_PUNCTUATION = regex.compile(r"[\p{P}\p{Cc}]+")
# Chinese has no spaces, so each character is a word. Its trigrams are then characters and pairs.
_HAN = "\u3400-\u9fff\U00020000-\U0003ffff"
_HAS_HAN = re.compile(f"[{_HAN}]")
_WORD = re.compile(
    "|".join([*sorted(UNSPACED, key=len, reverse=True), f"[{_HAN}]", f"[^ {_HAN}]+"])
)
_MIXER = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True)
class Wording:
    # Equal for texts that differ only in case, spacing, punctuation, accents and vowel marks.
    letters: str
    # What trigrams are cut from. Empty for a text with no words, which is like its copies only.
    outline: str


def wording(text: str) -> Wording:
    text = searchable(text)
    bare = _PUNCTUATION.sub(" ", text.replace("'", ""))
    if not any(map(str.isalnum, bare)):
        return Wording(text.replace(" ", ""), "")
    words = _WORD.findall(bare) if _HAS_HAN.search(bare) else bare.split()
    outline = "".join([_SHRUNK.get(word) or word + " " for word in words])
    return Wording("".join(words), f" {outline}")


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
    return hashes[run_starts(hashes)]


def run_starts(ordered: NDArray[np.unsignedinteger]) -> NDArray[np.bool_]:
    """Where a sorted array has a new value. Many times faster than `np.unique`."""
    new = np.ones(len(ordered), dtype=bool)
    new[1:] = ordered[1:] != ordered[:-1]
    return new
