"""What differs, word by word, between two revisions or among the prompts of a triplet."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby
from typing import Literal

from rapidfuzz.distance import LCSseq

from core.prose.words import is_word, tokens

Kind = Literal["same", "removed", "added", "differs"]

# In shared words. Beyond it, a slightly better alignment is not worth the wait.
_LONG = 1000


@dataclass(frozen=True)
class Piece:
    text: str
    kind: Kind


def word_diff(old: str, new: str) -> list[Piece]:
    """The same and removed pieces join to `old`, the same and added pieces to `new`."""
    texts = [tokens(old), tokens(new)]
    pieces: list[Piece] = []
    for shared, (before, after) in _stretches(texts, keys=texts):
        if shared:
            pieces.append(Piece(before, "same"))
        else:
            pieces += [Piece(before, "removed"), Piece(after, "added")]
    return _joined(pieces)


def mark_differences(texts: Sequence[str]) -> list[list[Piece]]:
    """Each text in pieces. A word is the same if all written texts have it, in order.

    Case and spacing are ignored.
    """
    marked = [[Piece(text, "same")] for text in texts]
    written = {index: tokens(text) for index, text in enumerate(texts) if text.strip()}
    if len(written) > 1:
        cut = list(written.values())
        stretches = list(_stretches(cut, keys=[[_caseless(t) for t in text] for text in cut]))
        for column, index in enumerate(written):
            marked[index] = [
                piece
                for shared, parts in stretches
                for piece in (
                    [Piece(parts[column], "same")] if shared else _highlighted(parts[column])
                )
            ]
    return [_joined(pieces) for pieces in marked]


@lru_cache(maxsize=1 << 12)
def _caseless(token: str) -> str:
    if token.isspace():
        return " "
    # Keyboards differ in the apostrophe that they type, and in how they compose accents.
    return unicodedata.normalize("NFC", token.casefold()).replace("’", "'").replace("ʼ", "'")


def _highlighted(text: str) -> list[Piece]:
    """Marks all but the spaces at either end."""
    cut = tokens(text)
    start = int(bool(cut) and cut[0].isspace())
    end = len(cut) - int(len(cut) > start and cut[-1].isspace())
    return [
        Piece("".join(cut[:start]), "same"),
        Piece("".join(cut[start:end]), "differs"),
        Piece("".join(cut[end:]), "same"),
    ]


def _joined(pieces: Iterable[Piece]) -> list[Piece]:
    runs = groupby((piece for piece in pieces if piece.text), key=lambda piece: piece.kind)
    return [Piece("".join(piece.text for piece in run), kind) for kind, run in runs]


def _stretches(
    texts: list[list[str]], *, keys: list[list[str]]
) -> Iterator[tuple[bool, list[str]]]:
    """Cuts the texts in step, into stretches that they all share and stretches that they don't.

    Only words anchor the cuts, so a space or a comma never breaks a change in two.
    """
    ends = tuple(len(text) for text in texts)
    given = starts = [0] * len(texts)

    def between(first: Sequence[int], last: Sequence[int]) -> list[str]:
        return ["".join(text[a:b]) for text, a, b in zip(texts, first, last, strict=True)]

    for anchor in [*_shared_words(keys), ends]:
        gaps = [key[a:b] for key, a, b in zip(keys, starts, anchor, strict=True)]
        if gaps.count(gaps[0]) < len(gaps):
            head = _common_start(gaps)
            tail = _common_start([gap[head:][::-1] for gap in gaps])
            first, last = [start + head for start in starts], [stop - tail for stop in anchor]
            yield True, between(given, first)
            yield False, between(first, last)
            given = last
        starts = [place + 1 for place in anchor]
    yield True, between(given, ends)


def _common_start(gaps: list[list[str]]) -> int:
    for count, column in enumerate(zip(*gaps, strict=False)):
        if len(set(column)) > 1:
            return count
    return min(map(len, gaps))


def _shared_words(keys: list[list[str]]) -> list[tuple[int, ...]]:
    """For each word that all the texts share in order, its place in each."""
    everywhere = set(keys[0]).intersection(*keys[1:])
    # rapidfuzz compares words by their hashes, but numbers exactly, and small ones quickest.
    usual = (word for word, _ in Counter(keys[0]).most_common() if word in everywhere)
    codes = {word: code for code, word in enumerate(filter(is_word, usual))}
    places = [[place for place, word in enumerate(key) if word in codes] for key in keys]
    coded = [[codes[word] for word in key if word in codes] for key in keys]
    # Aligning pair by pair depends on the order, so each text takes a turn at going first.
    turns = range(len(coded) if len(coded) > 2 and len(coded[0]) < _LONG else 1)
    common = max((_common(coded[turn:] + coded[:turn]) for turn in turns), key=len)
    columns = [
        [place[index] for index in _matched(text, common)]
        for place, text in zip(places, coded, strict=True)
    ]
    return list(zip(*columns, strict=True))


def _common(coded: list[list[int]]) -> list[int]:
    common = coded[0]
    for other in coded[1:]:
        common = [common[index] for index in _matched(common, other)]
    return common


def _matched(text: list[int], other: list[int]) -> list[int]:
    """The places in `text` of a longest subsequence that it shares with `other`."""
    blocks = LCSseq.opcodes(text, other).as_matching_blocks()
    return [index for block in blocks for index in range(block.a, block.a + block.size)]
