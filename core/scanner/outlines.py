"""The outline of a pattern: one that RE2 can run, and that matches in every text where it does.

An outline is made from Python's own parse of the pattern, and every step only loosens it. RE2 is
never asked what a digit, a letter or a capital is: each single character of the pattern stays a
Python pattern, and the caller says which bytes stand for the characters that it matches.
"""

import re
from collections.abc import Iterator, Sequence
from re import _parser  # type: ignore[attr-defined]
from typing import Any

# RE2's own syntax, and patterns of one character.
Outline = list[str | re.Pattern[str]]
_Node = tuple[Any, Any]
# A back-reference is loosened to the outline of its group.
_Groups = dict[int, Outline]

# Counting is what makes an automaton large, so longer repeats lose their bounds.
_MOST_COUNTED = 12
_MOST_OPTIONAL = 3
_ONE_CHARACTER = {"LITERAL", "NOT_LITERAL", "ANY", "IN"}
_NO_WIDTH = {"AT", "ASSERT", "ASSERT_NOT"}
_CATEGORIES = {
    "CATEGORY_DIGIT": r"\d",
    "CATEGORY_NOT_DIGIT": r"\D",
    "CATEGORY_SPACE": r"\s",
    "CATEGORY_NOT_SPACE": r"\S",
    "CATEGORY_WORD": r"\w",
    "CATEGORY_NOT_WORD": r"\W",
}
_CHARACTER_FLAGS = re.IGNORECASE | re.DOTALL | re.ASCII
_LINE_BREAK = re.compile("\n")


class _Unknown(Exception):
    """Syntax that has no translation here."""


def outline(pattern: re.Pattern[str]) -> Outline:
    """An outline that is empty matches everywhere, as does that of a pattern we cannot read."""
    try:
        parsed = _parser.parse(pattern.pattern, pattern.flags)
        return list(_sequence(list(parsed), pattern.flags, {}, first=True, last=True))
    except _Unknown:
        return []


def _sequence(
    nodes: Sequence[_Node], flags: int, groups: _Groups, *, first: bool, last: bool
) -> Iterator[str | re.Pattern[str]]:
    """`first` and `last` say that nothing of the whole pattern is read before or after these.

    Only there can a look-around be kept, by reading what it looks at. All others are dropped.
    """
    solid = [place for place, (kind, _) in enumerate(nodes) if kind.name not in _NO_WIDTH]
    if not solid:
        return
    lead = _look_around(nodes[: solid[0]], flags, groups, behind=True) if first else []
    tail = _look_around(nodes[solid[-1] + 1 :], flags, groups, behind=False) if last else []
    yield from lead
    for place in solid:
        yield from _node(
            nodes[place],
            flags,
            groups,
            first=first and not lead and place == solid[0],
            last=last and not tail and place == solid[-1],
        )
    yield from tail


def _node(
    node: _Node, flags: int, groups: _Groups, *, first: bool, last: bool
) -> Iterator[str | re.Pattern[str]]:
    kind, value = node
    match kind.name:
        case name if name in _ONE_CHARACTER:
            yield re.compile(_character(node), flags & _CHARACTER_FLAGS)
        case "SUBPATTERN":
            number, added, removed, inner = value
            if added & (re.ASCII | re.UNICODE):
                raise _Unknown
            flags = (flags | added) & ~removed
            if number:
                groups[number] = list(
                    _sequence(list(inner), flags, groups, first=False, last=False)
                )
            yield from _sequence(list(inner), flags, groups, first=first, last=last)
        case "ATOMIC_GROUP":
            yield from _sequence(list(value), flags, groups, first=first, last=last)
        case "BRANCH":
            for place, branch in enumerate(value[1]):
                yield "|" if place else "(?:"
                yield from _sequence(list(branch), flags, groups, first=first, last=last)
            yield ")"
        case "MAX_REPEAT" | "MIN_REPEAT" | "POSSESSIVE_REPEAT":
            least, most, inner = value
            yield "(?:"
            yield from _sequence(list(inner), flags, groups, first=False, last=False)
            if least > _MOST_COUNTED or most - least > _MOST_OPTIONAL:
                yield f"){{{min(least, _MOST_COUNTED)},}}"
            else:
                yield f"){{{least},{most}}}"
        case "GROUPREF" if not flags & re.IGNORECASE and value in groups:
            yield from groups[value]
        case _:
            raise _Unknown


def _look_around(nodes: Sequence[_Node], flags: int, groups: _Groups, *, behind: bool) -> Outline:
    """What the first of these that can be kept wants beside the match."""
    edge = r"\A" if behind else r"\z"
    for kind, value in nodes:
        if kind.name == "AT":
            if value.name == ("AT_BEGINNING" if behind else "AT_END"):
                return ["(?:", edge, "|", _LINE_BREAK, ")"]
        elif (value[0] < 0) == behind:
            inner = list(value[1])
            if kind.name == "ASSERT":
                return list(_sequence(inner, flags, groups, first=False, last=False))
            if len(inner) == 1 and inner[0][0].name in _ONE_CHARACTER:
                other = re.compile(f"(?!{_character(inner[0])})(?s:.)", flags & _CHARACTER_FLAGS)
                return ["(?:", edge, "|", other, ")"]
    return []


def _character(node: _Node) -> str:
    kind, value = node
    match kind.name:
        case "LITERAL":
            return re.escape(chr(value))
        case "NOT_LITERAL":
            return f"[^{re.escape(chr(value))}]"
        case "ANY":
            return "."
        case "IN":
            return f"[{''.join(map(_character, value))}]"
        case "NEGATE":
            return "^"
        case "RANGE":
            return "-".join(re.escape(chr(end)) for end in value)
        case "CATEGORY" if value.name in _CATEGORIES:
            return _CATEGORIES[value.name]
    raise _Unknown
