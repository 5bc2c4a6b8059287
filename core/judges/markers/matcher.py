"""Finds the phrases of every list in one pass over a response's words.

The phrases become one automaton, whose states are worked out as responses reach them. A regular
expression would backtrack, and then a lead's phrase with many optional parts could stall a run.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import compress, count

from core.judges.markers.phrases import GAP_WORDS, Choice, Mark, Part
from core.judges.markers.words import SENTENCE_ENDS

# Both are counted in places. Work is counted whether or not a step was remembered, so that a
# verdict never depends on the responses that came before.
MAX_WORK = 2_000_000
MAX_REMEMBERED = 500_000

_STOP = ""  # follows a response's last word, and no phrase goes past it
_GAP_STOPS = (SENTENCE_ENDS - {"..."}) | {";", ":", _STOP}
Word = str | None  # None is any word that is in no phrase


@dataclass(frozen=True, slots=True)
class Found:
    matches: dict[str, list[tuple[int, int]]]  # by list: first and last words, in order
    complete: bool  # False if the work ran out before the words did


@dataclass(slots=True)
class _State:
    places: frozenset[int]  # the points in phrases that the words so far lead to
    matched: tuple[str, ...]  # the lists with a phrase that ends here
    work: int
    steps: dict[Word, "_State"] = field(default_factory=dict)


_DEAD = _State(frozenset(), (), 0)


class Matcher:
    def __init__(self, lists: Mapping[str, Sequence[Choice]]) -> None:
        # Places are numbered, and the first ones are the ends of the lists.
        self._names = list(lists)
        self._size = len(lists)
        self._after: dict[int, int] = {}
        self._forks: dict[int, list[int]] = {}
        self._awaiting: dict[Word, set[int]] = {word: set() for word in (*_GAP_STOPS, None)}
        self._in_gap: set[int] = set()
        beginnings = [
            self._add(phrase, end)
            for end, phrases in enumerate(lists.values())
            for phrase in phrases
        ]
        # A gap before the first word adds nothing.
        self._first = self._reachable(beginnings) - self._in_gap
        self._first_words = {word for word, at in self._awaiting.items() if at & self._first}
        self._known = {word: word for word in self._awaiting}
        self._forget()

    def find(self, words: Sequence[str]) -> Found:
        matches = defaultdict(list)
        work = 0
        # This loop is most of the judge's time.
        known = [*map(self._known.get, words), _STOP]
        for first in compress(count(), map(self._first_words.__contains__, words)):
            state, last = self._start, first
            while (
                state := state.steps.get(known[last]) or self._step(state, known[last])
            ) is not _DEAD:
                if state.matched:
                    for name in state.matched:
                        matches[name].append((first, last))
                last += 1
                work += state.work
                if work > MAX_WORK:
                    return Found(matches, complete=False)
        return Found(matches, complete=True)

    # Working out states

    def _step(self, state: _State, word: Word) -> _State:
        moving = state.places & self._awaiting[word]
        if word not in _GAP_STOPS:
            moving |= state.places & self._in_gap
        places = self._reachable(self._after[place] for place in moving)
        if self._remembered > MAX_REMEMBERED:
            self._forget()
        following = self._states.get(places)
        if following is None:
            matched = tuple(name for end, name in enumerate(self._names) if end in places)
            following = self._states[places] = _State(places, matched, len(places))
            self._remembered += len(places)
        self._remembered += 1
        state.steps[word] = following
        return following

    def _reachable(self, places: Iterable[int]) -> frozenset[int]:
        """These places, and those that their forks lead to with no word read."""
        reached: set[int] = set()
        waiting = list(places)
        while waiting:
            place = waiting.pop()
            if place not in reached:
                reached.add(place)
                waiting += self._forks.get(place, ())
        return frozenset(reached)

    def _forget(self) -> None:
        # Replaced and not cleared, so a thread that is part-way through a response is unharmed.
        self._start = _State(self._first, (), 0)
        self._states = {_DEAD.places: _DEAD}
        self._remembered = 0

    # Laying out phrases, from their ends backwards

    def _add(self, part: Part, after: int) -> int:
        """Add a part that leads on to the place `after`, and return the place where it begins."""
        if isinstance(part, str):
            return self._await([part], after)
        if part is Mark.BOUNDARY:
            return self._await(SENTENCE_ENDS, after)
        if part is Mark.GAP:
            begins = after
            for _ in range(GAP_WORDS):
                skip = self._await([], begins)
                self._in_gap.add(skip)
                begins = self._fork([after, skip])
            return begins
        words, beginnings = [], []
        for run in part.options:
            if len(run) == 1 and isinstance(run[0], str):
                words.append(run[0])  # single words share a place, which keeps the states small
                continue
            begins = after
            for inner in reversed(run):
                begins = self._add(inner, begins)
            beginnings.append(begins)
        if words:
            beginnings.append(self._await(words, after))
        return beginnings[0] if len(beginnings) == 1 else self._fork(beginnings)

    def _await(self, words: Iterable[str], after: int) -> int:
        self._size += 1
        self._after[self._size] = after
        for word in words:
            self._awaiting.setdefault(word, set()).add(self._size)
        return self._size

    def _fork(self, places: list[int]) -> int:
        self._size += 1
        self._forks[self._size] = places
        return self._size
