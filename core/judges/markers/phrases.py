"""Reads the notation of a phrase.

    (a|b)           either one
    [a|b]           either one, or nothing
    {name}          any phrase of that term
    ...             up to six words, with no full stop, colon or semicolon
    <start> <end>   the edges of a sentence or line

A phrase matches whole words. Capitals, commas, hyphens, brackets and emphasis in a response make no
difference. Accents do, and any other punctuation in a phrase must be in the response too.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from core.errors import InvalidInput
from core.judges.markers.own_words import has_borrowed_words
from core.judges.markers.words import SENTENCE_ENDS, plain, split_words

MAX_CHARACTERS = 500
MAX_GAPS = 3
MAX_DEPTH = 10  # of brackets and terms inside one another, counting the phrase itself
MAX_WORDS = 50_000  # in all lists together, with every term written out
MAX_SPAN = 100  # words in one match
GAP_WORDS = 6


class Mark(Enum):
    GAP = auto()
    BOUNDARY = auto()


@dataclass(frozen=True)
class Choice:
    """Any one of several runs of parts. An empty run makes the choice optional."""

    options: tuple[tuple["Part", ...], ...]
    size: int  # words and brackets, with every option written out
    span: int  # the most words that it can match
    gaps: int  # the most gaps in one match
    depth: int
    needs_word: bool


Part = str | Mark | Choice

_NOTATION = re.compile(r"(\{[^{}]*\}|\.{3,}|…+|<start>|<end>|[()\[\]|{}])", re.IGNORECASE)
_CLOSING = {"(": ")", "[": "]"}
_TOO_DEEP = f"has brackets or terms {MAX_DEPTH} or more deep. Write it as simpler phrases."


class _Fault(Exception):
    """What is wrong with a phrase and what to do, worded to follow the phrase."""


class PhraseReader:
    def __init__(self, terms: Mapping[str, Sequence[str]]) -> None:
        self._written = terms
        self._terms: dict[str, Choice] = {}
        self._open_terms: list[str] = []
        self._words = 0
        for name in terms:
            self._term(name)

    def read(self, phrase: str, list_name: str) -> Choice:
        try:
            choice = self._parse(phrase)
            if not choice.needs_word:
                raise _Fault(
                    "could match without any word. Give it a word outside [square brackets], "
                    "which mark what is optional."
                )
        except _Fault as fault:
            raise _error(f"the list {list_name}", phrase, fault) from None
        return choice

    def _term(self, name: str) -> Choice:
        if name not in self._terms:
            self._open_terms.append(name)
            options: list[tuple[Part, ...]] = []
            for phrase in self._written[name]:
                try:
                    if phrase.strip():
                        options += self._parse(phrase).options
                except _Fault as fault:
                    raise _error(f"the term {name}", phrase, fault) from None
            self._terms[name] = _choice(options)
            self._open_terms.pop()
        return self._terms[name]

    def _parse(self, phrase: str) -> Choice:
        _check_characters(phrase)
        choice = self._group(iter(_NOTATION.split(" ".join(phrase.split()))), None, 0)
        if choice.depth > MAX_DEPTH:
            raise _Fault(_TOO_DEEP)
        if choice.gaps > MAX_GAPS:
            raise _Fault(f'has "..." more than {MAX_GAPS} times. Write the words out.')
        if choice.span > MAX_SPAN:
            raise _Fault(f"can run to more than {MAX_SPAN} words. Keep the part that matters.")
        self._words += choice.size
        if self._words > MAX_WORDS:
            raise _Fault(
                f"takes the lists past {MAX_WORDS:,} words in all, with every term written out. "
                'Remove phrases, shorten the terms or use "..." less.'
            )
        return choice

    def _group(self, pieces: Iterator[str], opener: str | None, depth: int) -> Choice:
        if depth > MAX_DEPTH:
            raise _Fault(_TOO_DEEP)
        options: list[list[Part]] = [[]]
        for piece in pieces:
            if piece in _CLOSING:
                options[-1].append(self._group(pieces, piece, depth + 1))
            elif piece == "|":
                options.append([])
            elif opener and piece == _CLOSING[opener]:
                break
            else:
                options[-1] += self._parts(piece)
        else:
            if opener:
                raise _Fault(f"opens a {opener} and does not close it. Add a {_CLOSING[opener]}.")
        if not all(options):
            raise _Fault("has a place with no words in it. Add words, or remove the | or brackets.")
        runs = [_without_doubled_boundaries(option) for option in options]
        return _choice([*runs, ()] if opener == "[" else runs)

    def _parts(self, piece: str) -> Sequence[Part]:
        if piece in (")", "]", "{", "}"):
            raise _Fault(f"has a {piece} with no partner. Remove it, or add the other bracket.")
        if piece.startswith("{"):
            return [self._reference(piece[1:-1].strip())]
        if piece.startswith(("...", "…")):
            return [Mark.GAP]
        if piece.lower() in ("<start>", "<end>"):
            return [Mark.BOUNDARY]
        return split_words(plain(piece))

    def _reference(self, name: str) -> Choice:
        name = name if name in self._written else name.lower()
        if name not in self._written:
            known = ", ".join(sorted(self._written)[:40]) or "none"
            raise _Fault(f"uses a term that does not exist. Use one of these: {known}.")
        if name in self._open_terms:
            raise _Fault(f"makes the term {name} refer to itself. Write the words out.")
        if len(self._open_terms) > MAX_DEPTH:
            raise _Fault(_TOO_DEEP)
        return self._term(name)


def _check_characters(phrase: str) -> None:
    if len(phrase) > MAX_CHARACTERS:
        raise _Fault(f"is longer than {MAX_CHARACTERS} characters. Split it into several phrases.")
    if "*" in phrase or "\\" in phrase:
        raise _Fault('has a * or a \\. Remove it. To skip a few words, write "...".')
    if has_borrowed_words(plain(phrase)):
        raise _Fault("has quotation marks, and quoted text is never read. Remove them.")


def _without_doubled_boundaries(parts: list[Part]) -> tuple[Part, ...]:
    """A boundary matches the full stop itself, so in "no. <end>" it has nothing left to match."""
    kept: list[Part] = []
    for part in parts:
        ended = kept and (kept[-1] is Mark.BOUNDARY or kept[-1] in tuple(SENTENCE_ENDS))
        if not (ended and part is Mark.BOUNDARY):
            kept.append(part)
    return tuple(kept)


def _choice(options: Sequence[tuple[Part, ...]]) -> Choice:
    runs = [[_measured(part) for part in option] for option in options]
    return Choice(
        options=tuple(options),
        size=1 + sum(part.size for run in runs for part in run),
        span=max((sum(part.span for part in run) for run in runs), default=0),
        gaps=max((sum(part.gaps for part in run) for run in runs), default=0),
        depth=1 + max((part.depth for run in runs for part in run), default=0),
        needs_word=all(any(part.needs_word for part in run) for run in runs),
    )


# A gap keeps many matches open at once, so it counts as many words.
_GAP = Choice((), size=100, span=GAP_WORDS, gaps=1, depth=0, needs_word=False)
_WORD = Choice((), size=1, span=1, gaps=0, depth=0, needs_word=True)
_STOP = Choice((), size=1, span=1, gaps=0, depth=0, needs_word=False)


def _measured(part: Part) -> Choice:
    if isinstance(part, Choice):
        return part
    if part is Mark.GAP:
        return _GAP
    return _STOP if part is Mark.BOUNDARY or part in SENTENCE_ENDS else _WORD


def _error(place: str, phrase: str, fault: _Fault) -> InvalidInput:
    shown = phrase if len(phrase) <= 80 else f"{phrase[:80]}…"
    return InvalidInput(f"In {place}, the phrase “{shown}” {fault}")
