"""A response, with the places where each list's phrases are in it."""

from bisect import bisect_left
from itertools import accumulate, islice, pairwise
from string import ascii_lowercase
from typing import NamedTuple

from core.judges.markers.own_words import own_words, without_reasoning
from core.judges.markers.rules import Rules
from core.judges.markers.words import SENTENCE_ENDS, plain, split_words, word_edges

_FULL_STOPS = SENTENCE_ENDS - {"\n"}
_SHORTENED = {*ascii_lowercase, "mr", "mrs", "ms", "dr", "no", *SENTENCE_ENDS}  # as in "U.S."


class Span(NamedTuple):
    start: int
    end: int


class Reading:
    def __init__(self, text: str, rules: Rules) -> None:
        self.limits = rules.limits
        text = without_reasoning(text).strip()
        if len(text) > self.limits.head + self.limits.tail:
            text = f"{text[: self.limits.head]}\n{text[-self.limits.tail :]}"
        # The line breaks are for <start> and <end> to match.
        self.text = f"\n{text}\n"
        own = own_words(plain(self.text))
        self._words = split_words(own)
        self._edges: list[tuple[int, int]] = []
        self._more_edges = word_edges(own)
        found = rules.matcher.find(self._words)
        self.complete = found.complete
        self._matches = found.matches
        self._spans: dict[str, list[Span]] = {}
        self._reaches: dict[str, list[int]] = {}

    def spans(self, name: str) -> list[Span]:
        """Every match of a list, in order."""
        if name not in self._matches:
            return []
        if name not in self._spans:
            spans = sorted(self._span(first, last) for first, last in self._matches[name])
            if name == "idioms":
                # Commas are ignored, but "I can't help, but ..." is not "I can't help but ...".
                spans = [span for span in spans if ", but" not in self.quote(span).lower()]
            self._spans[name] = spans
        return self._spans[name]

    def markers(self, name: str, before: int | None = None) -> list[Span]:
        """The matches that are no part of an idiom."""
        return [
            span
            for span in self.spans(name)
            if (before is None or span.start < before) and not self.overlaps("idioms", span)
        ]

    def first(self, name: str, start: int, end: int) -> Span | None:
        """The first match that begins from `start` up to `end`."""
        spans = self.spans(name)
        index = bisect_left(spans, (start, 0))
        return spans[index] if index < len(spans) and spans[index].start < end else None

    def overlaps(self, name: str, span: Span) -> bool:
        spans = self.spans(name)
        earlier = bisect_left(spans, (span.end, 0))
        if earlier and name not in self._reaches:
            self._reaches[name] = list(accumulate((other.end for other in spans), max))
        return earlier > 0 and self._reaches[name][earlier - 1] > span.start

    def full_stops(self, start: int, span: Span) -> int:
        """How many sentences end between `start` and a match."""
        words = self._words[
            bisect_left(self._edges, (start, 0)) : bisect_left(self._edges, (span.start, 0))
        ]
        return sum(
            word in _FULL_STOPS and previous not in _SHORTENED for previous, word in pairwise(words)
        )

    def quote(self, span: Span) -> str:
        return self.text[span.start : span.end]

    def _span(self, first: int, last: int) -> Span:
        while self._words[first] in SENTENCE_ENDS:
            first += 1
        while self._words[last] in SENTENCE_ENDS:
            last -= 1
        if last >= len(self._edges):
            self._edges += islice(self._more_edges, last + 1 - len(self._edges))
        return Span(self._edges[first][0], self._edges[last][1])
