"""Finding some texts within another, and putting a mark in their place."""

import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import takewhile
from operator import eq

from core.erasure.folding import fold, trace, unescape
from core.erasure.marks import ERASED

# Demur's messages quote a text's opening and add "…". One of this many characters counts as it.
_OPENING = 24


class Eraser:
    def __init__(self, texts: Iterable[str], own_words: Collection[str] = ()) -> None:
        """A value that is one of `own_words` is left, since Demur goes by it."""
        self._own_words = own_words
        self._wanted = {each for text in texts for each in _readings(text) if each}

    def finds(self, text: str) -> bool:
        is_cut = "…" in text or "\\u2026" in text
        for folded in _readings(text):
            for wanted in self._wanted:
                if wanted in folded or (is_cut and any(_places(wanted, folded, is_cut=True))):
                    return True
        return False

    def erase(self, text: str) -> str:
        return self.erase_across([text])[0]

    def erase_across(self, pieces: Sequence[str]) -> list[str]:
        """Also where it runs from one piece into the next. There are as many pieces afterwards."""
        erased = list(pieces)
        places = [at for at, piece in enumerate(pieces) if piece not in self._own_words]
        whole = "".join(pieces[at] for at in places)
        spans = self._spans(whole) if self.finds(whole) else []
        offset = 0
        for at in places if spans else ():
            length = len(pieces[at])
            first = bisect_right(spans, offset, key=lambda span: span[1])
            last = bisect_left(spans, offset + length, key=lambda span: span[0])
            within = [(max(start - offset, 0), end - offset) for start, end in spans[first:last]]
            if within and length:
                erased[at] = _marked(pieces[at], within)
            offset += length
        return erased

    def _spans(self, text: str) -> list[tuple[int, int]]:
        """In order, and apart from one another."""
        found = []
        is_cut = "…" in text or "\\u2026" in text
        for unescaping in (False, True) if "\\" in text else (False,):
            folded, ends, escapes = trace(text, unescaping=unescaping)
            for wanted in self._wanted:
                for first, after in _places(wanted, folded, is_cut=is_cut):
                    last = bisect_left(ends, after)
                    end = escapes.get(last, last + 1)
                    while end < len(text) and unicodedata.combining(text[end]):
                        end += 1
                    found.append((bisect_right(ends, first), end))
        spans: list[tuple[int, int]] = []
        for start, end in sorted(found):
            if spans and start < spans[-1][1]:
                start, end = spans[-1][0], max(end, spans.pop()[1])
            spans.append((start, end))
        return spans


def _readings(text: str) -> Iterator[str]:
    """Both, since the `\\n` of a folder's path is no line break."""
    yield fold(text)
    if "\\" in text:
        yield fold(unescape(text))


def _places(wanted: str, folded: str, *, is_cut: bool) -> Iterator[tuple[int, int]]:
    opening = wanted[:_OPENING] if is_cut else wanted
    start = folded.find(opening)
    while start >= 0:
        end = start + sum(takewhile(bool, map(eq, wanted, folded[start : start + len(wanted)])))
        if end == start + len(wanted) or "..." in folded[end - 1 : end + 3]:
            yield start, end
        start = folded.find(opening, start + 1)


def _marked(text: str, spans: list[tuple[int, int]]) -> str:
    starts, ends = zip(*spans, strict=True)
    kept = [text[end:start] for end, start in zip((0, *ends), (*starts, None), strict=True)]
    is_anything_left = any(map(str.isalnum, "".join(kept).replace(ERASED, "")))
    return ERASED.join(kept) if is_anything_left else ERASED
