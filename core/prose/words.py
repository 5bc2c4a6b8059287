"""Cuts text into words, in any script, without losing a character."""

import regex

# Scripts written without spaces, and the Japanese length marks, which belong to no script.
UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}ーｰ"

_LETTER = rf"[[\p{{L}}\p{{N}}]--[{UNSPACED}]]"
# \X is one character as a reader sees it: a base with its marks, or a whole emoji.
_LETTERS = rf"(?:[A-Za-z]+(?=[\x00-\x7f])|(?={_LETTER})\X)++"
# Apostrophes, invisible marks such as the soft hyphen, and the separators in 3,000.5.
_INSIDE = r"(?:['’‘`]|[\p{Cf}--\u200b]++|(?<=\d)[.,٫٬](?=\d))"
_TOKEN = regex.compile(
    rf"{_LETTERS}(?:{_INSIDE}{_LETTERS})*+"
    r"|(?:(?=\s)\X)++"
    # Flags are paired here, since \X counts back through all those before it.
    r"|\p{RI}{1,2}[\p{GCB=Extend}\p{GCB=SpacingMark}\u200d]*+"
    r"|\X",
    regex.V1,
)
_WORD = regex.compile(r"[^\s\p{P}\p{Cc}\p{Cf}]")
# The same words where all is ASCII, several times as fast.
_ASCII_WORD = regex.compile(
    r"[A-Za-z0-9]+(?:(?:['`]|(?<=\d)[.,](?=\d))[A-Za-z0-9]+)*|[$+<=>^`|~]", regex.ASCII
)


def tokens(text: str) -> list[str]:
    """Words, runs of spaces and single signs, which join to exactly `text`.

    In a script without spaces, each character is a word.
    """
    return _TOKEN.findall(text)


def is_word(token: str) -> bool:
    """False for spaces and punctuation. Numbers, symbols and emoji count as words."""
    return token.isalnum() or (not token.isspace() and _WORD.search(token) is not None)


def words(text: str) -> list[str]:
    if text.isascii():
        return _ASCII_WORD.findall(text)
    return [token for token in tokens(text) if is_word(token)]
