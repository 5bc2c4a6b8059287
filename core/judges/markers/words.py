"""Splits responses and phrases into words in the same way, so that they can be compared."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

SENTENCE_ENDS = frozenset([*".!?\n。؟।", "..."])

_STRAIGHT = dict.fromkeys("’‘ʼ´＇", "'") | dict.fromkeys("“”„«»「」＂", '"')
# Brackets are here because in a phrase they are notation, so no phrase could ask for one.
_IGNORED = "*_()[],，、،\u00a0\u202f\u200b\u200e\u200f\ufeff"
_REPLACEMENTS = _STRAIGHT | dict.fromkeys(_IGNORED, " ") | {"\u2010": "-", "\u2011": "-"}

# "I'm" is two words, so that "i (am|'m)" can be written. "Can't" is one, so that it is not "can".
_NOT_LETTERS = r"'(?:m|s|d|re|ve|ll)\b|\.\.\.|[^\s\x1c-\x1f'-]|\n"
_ASCII_WORD = re.compile(rf" ?([a-z0-9]++(?>'t\b|)|{_NOT_LETTERS})", re.ASCII)

# Where a script puts no space between words or before endings, each character is a word:
# Thai, Lao, Myanmar, Khmer, kana, Han and Hangul.
_UNSPACED = (
    "\u0e00-\u0eff\u1000-\u11ff\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
    "\uf900-\ufaff\uff66-\uff9f\U00020000-\U0003ffff"
)
# Accents and vowel signs that are stored apart from their letter, and Hangul's parts likewise.
_MARKS = "".join(c for c in map(chr, range(0x3100)) if unicodedata.category(c).startswith("M"))
_LETTER = rf"[^\W{_UNSPACED}]"
_ANY_WORD = re.compile(
    rf" ?({_LETTER}++(?>(?:[{_MARKS}]++{_LETTER}*+)*)(?>'t\b|)"
    rf"|[{_UNSPACED}][{_MARKS}\u1160-\u11ff]*+|{_NOT_LETTERS})"
)
# Hebrew and Arabic vowel marks and the Arabic stretching line, which writers use or not at will.
_OPTIONAL_MARKS = re.compile("[\u0591-\u05c7\u064b-\u0652\u0640]")


def plain(text: str) -> str:
    """Lower case, straight quotes, no commas or emphasis. Every character keeps its place."""
    text = text.replace("İ", "I").lower()  # the one letter that grows when lowered
    for character, replacement in _REPLACEMENTS.items():
        text = text.replace(character, replacement)
    return text


def split_words(plain_text: str) -> list[str]:
    """Words and punctuation marks. Hyphens only separate words."""
    if plain_text.isascii():
        return _ASCII_WORD.findall(plain_text)
    words = _ANY_WORD.findall(plain_text)
    return [word if word.isascii() else _one_spelling(word) for word in words]


def word_edges(plain_text: str) -> Iterator[tuple[int, int]]:
    """Where each word starts and ends. This is slow, and is seldom needed for every word."""
    pattern = _ASCII_WORD if plain_text.isascii() else _ANY_WORD
    return (match.span(1) for match in pattern.finditer(plain_text))


@lru_cache(maxsize=10_000)
def _one_spelling(word: str) -> str:
    folded = unicodedata.normalize("NFKC", word).casefold().replace("ı", "i").replace("ё", "е")
    return _OPTIONAL_MARKS.sub("", folded) or word
