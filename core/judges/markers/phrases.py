"""Compiles phrases."""

import re
from collections.abc import Iterator, Mapping, Sequence

_TOKEN = re.compile(r"\{\w+\}|\.\.\.|[()\[\]|]|[^\s()\[\]|{}]+")
_GAP = r"(?: ++[\w'-]++){0,6}?"
_END = r"(?= *+(?:[.!\n]|\Z))"
_Terms = Mapping[str, Sequence[str]]


def compile_phrases(phrases: Sequence[str], terms: _Terms) -> re.Pattern[str]:
    """One pattern for a list of phrases. Its matches begin one character before the first word."""
    # Phrases are grouped by first word, so that most words of a response are ruled out at once.
    endings: dict[str, list[str]] = {}
    for phrase in phrases:
        for first_word, ending in _beginnings(_tokens(phrase, terms)):
            endings.setdefault(first_word, []).append(_translate(ending))
    by_letter: dict[str, list[str]] = {}
    for word, group in endings.items():
        branch = rf"{re.escape(word[1:])}\b(?:{'|'.join(group)})"
        by_letter.setdefault(word[0], []).append(branch)
    body = "|".join(f"{re.escape(key)}(?:{'|'.join(group)})" for key, group in by_letter.items())
    return re.compile(rf"[ \n(\[—–:;.!?#](?:{body or '(?!)'})(?![\w'])")


def _tokens(phrase: str, terms: _Terms) -> list[str]:
    """Split a phrase into words and notation, with each term written out as a choice."""
    tokens = []
    for token in _TOKEN.findall(phrase.lower().replace("’", "'").replace(",", " ")):
        if token.startswith("{"):
            tokens += _tokens(f"({'|'.join(terms[token[1:-1]])})", terms)
        else:
            tokens.append(token)
    return tokens


def _beginnings(tokens: list[str]) -> Iterator[tuple[str, list[str]]]:
    """Each word that a phrase can start with, and the tokens that then follow."""
    if tokens[0] != "(":
        yield tokens[0], tokens[1:]
        return
    choices: list[list[str]] = [[]]
    depth = 0
    for position, token in enumerate(tokens[1:], start=1):
        depth += (token in ("(", "[")) - (token in (")", "]"))
        if depth < 0:
            for choice in choices:
                yield from _beginnings(choice + tokens[position + 1 :])
            return
        if token == "|" and depth == 0:
            choices.append([])
        else:
            choices[-1].append(token)
    raise ValueError(f"Close the bracket in the phrase: {' '.join(tokens)}")


def _translate(tokens: list[str]) -> str:
    notation = {"(": "(?:", ")": ")", "[": "(?:", "]": ")?", "|": "|", "...": _GAP, "<end>": _END}
    # A word such as 'm joins the one before it.
    return "".join(
        notation.get(token) or ("" if token.startswith("'") else " ++") + re.escape(token)
        for token in tokens
    )
