"""Finds the JSON in a model's reply, past harmless slips, and up to a cut.

It never guesses where a text ends: what was not closed is never handed over as a value.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from core.judges.markers.own_words import without_reasoning
from core.providers.evidence import Evidence
from core.providers.loose_json import parse

LONGEST_REPLY = 500_000
_DEEPEST = 12
_MOST_PIECES = 500

# A list only where it stands apart, since row["name"] and x = ["a"] are code.
_START = re.compile(
    r"""\{(?=\s*+(?:["'“]|\w{1,40} ?:|//|\Z))"""
    r"""|(?:^|(?<=[:.!>`])|(?<=json))[ \t]{0,40}+\[(?=\s*+(?:["'“{\[]|//|\Z))""",
    re.MULTILINE,
)
_GAP = re.compile(r"(?>(?:[\s,]++|//[^\n]*+|/\*[^*]*+\*/|\.{3,}+|…)*)")
_COLON = re.compile(r"\s*+:\s*+")
_STRINGS = {
    '"': re.compile(r'"((?>(?:[^"\\]++|\\.)*))"', re.DOTALL),
    "'": re.compile(r"'((?>(?:[^'\\]++|\\.|'(?=\w))*))'(?!\w)", re.DOTALL),
    "“": re.compile(r"“([^”]*+)”"),
}
# Anything else after a quotation mark means that the mark was part of the text.
_AFTER_STRING = re.compile(r"""\s*+(?:[,:\]}]|/[/*]|```|\Z)|[ \t\r]*+\n\s*+["'“]""")
# So does a sentence that goes on: "Is it 5", or 6" long?"
_GOES_ON = re.compile(r", ?(?!null|None|[Tt]rue|[Ff]alse)[^\W\d]\w*+(?! ?:|\Z)")
_WORD = re.compile(r"[\w.+-]++(?: ?/ ?\d++)?")
_ESCAPE = re.compile(r'(?>(?:\\u[0-9a-fA-F]{4})+)|\\["\\/bfnrt\']')


@dataclass(frozen=True)
class Word:
    """What stood without quotation marks, such as 4, 4/5 or true. It is never a prompt."""

    text: str


@dataclass
class Object:
    # Every pair, since a dict would hide a key that comes twice.
    pairs: list[tuple[str, "Value"]] = field(default_factory=list)


@dataclass
class Array:
    values: list["Value"] = field(default_factory=list)
    closed: bool = False


Value = str | Word | Object | Array


@dataclass(frozen=True)
class JsonPiece:
    value: Value
    # As the reply has it.
    source: str
    whole: bool


@dataclass(frozen=True)
class Parts:
    pieces: list[JsonPiece]
    # What the model says around the pieces.
    prose: str
    # The text in which the last piece broke off.
    unfinished: str = ""


def answer_of(evidence: Evidence) -> str:
    """Without reasoning. Some providers deliver JSON as the arguments of a tool."""
    text = evidence.text.strip() or "\n".join(c.get("arguments", "") for c in evidence.tool_calls)
    text = text[:LONGEST_REPLY].lstrip("\ufeff")
    # JSON may quote the tag that ends a model's reasoning.
    start, stop = _START.search(text), text.find("</think")
    if start and start.start() < stop and not text.startswith("<"):
        parser = _Parser(text, start.end() - 1)
        parser.piece()
        if parser.at > stop:
            return text
    return without_reasoning(text).strip()


def parts_of(text: str) -> Parts:
    """It stops at a piece that is broken, since what follows may be the inside of a text."""
    pieces: list[JsonPiece] = []
    prose: list[str] = []
    at = 0
    while start := _START.search(text, at):
        parser = _Parser(text, start.end() - 1)
        piece = parser.piece()
        prose.append(text[at : start.end() - 1])
        at = parser.at
        if len(pieces) == _MOST_PIECES:
            piece = JsonPiece(Array(), "", whole=False)
        pieces.append(piece)
        if not piece.whole:
            return Parts(pieces, "\n".join(prose), text[at:].lstrip("\"'“"))
    return Parts(pieces, "\n".join([*prose, text[at:]]))


def texts_in(value: Value) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif not isinstance(value, Word):
        for each in value.values if isinstance(value, Array) else (v for _, v in value.pairs):
            yield from texts_in(each)


class _BrokenError(Exception):
    pass


class _Parser:
    """Adds each container to its parent before filling it, so that a break loses nothing whole."""

    def __init__(self, text: str, at: int) -> None:
        self.text, self.at = text, at

    def piece(self) -> JsonPiece:
        start, value = self.at, self._begin()
        try:
            self._fill(value, 0)
        except _BrokenError:
            return JsonPiece(value, self.text[start : self.at], whole=False)
        return JsonPiece(value, self.text[start : self.at], whole=True)

    def _begin(self) -> Value:
        """A whole text or word, or a container that is still empty."""
        char = self.text[self.at : self.at + 1]
        if char in ("{", "["):
            self.at += 1
            return Object() if char == "{" else Array()
        found = _STRINGS.get(char, _WORD).match(self.text, self.at)
        if not found or (char in _STRINGS and not self._ends_text(found.end())):
            raise _BrokenError
        self.at = found.end()
        return _ESCAPE.sub(_unescaped, found[1]) if char in _STRINGS else Word(found[0])

    def _ends_text(self, at: int) -> bool:
        return bool(_AFTER_STRING.match(self.text, at)) and not _GOES_ON.match(self.text, at)

    def _fill(self, value: Value, depth: int) -> None:
        if isinstance(value, str | Word):
            return
        if depth == _DEEPEST:
            raise _BrokenError
        while not self._closes("]" if isinstance(value, Array) else "}"):
            inner = self._begin()
            if isinstance(value, Array):
                if isinstance(inner, str) and self._skips(_COLON):
                    # ["prompt": "..."], with the braces left out.
                    inner = Object([(inner, member := self._begin())])
                    value.values.append(inner)
                    self._fill(member, depth + 1)
                    continue
                value.values.append(inner)
            else:
                if isinstance(inner, Object | Array) or not self._skips(_COLON):
                    raise _BrokenError
                key, inner = inner if isinstance(inner, str) else inner.text, self._begin()
                value.pairs.append((key, inner))
            self._fill(inner, depth + 1)
        if isinstance(value, Array):
            value.closed = True

    def _closes(self, bracket: str) -> bool:
        self._skips(_GAP)
        closes = self.text.startswith(bracket, self.at)
        self.at += closes
        return closes

    def _skips(self, pattern: re.Pattern[str]) -> bool:
        if found := pattern.match(self.text, self.at):
            self.at = found.end()
        return found is not None


def _unescaped(escape: re.Match[str]) -> str:
    return "'" if escape[0] == "\\'" else str(parse(f'"{escape[0]}"'))
