"""The parts of a folded prompt: its sentences, and the code, quotations and options in it."""

import re

import regex

from core.prose.words import UNSPACED

CODE_BLOCK = re.compile(r"(?s)(```|~~~).*?(?:\1|\Z)")
QUOTATION = re.compile(
    r'"[^"]{1,2000}"|「[^「」]+」|『[^『』]+』|`[^`\n]+`'
    r"|(?<!\w)'(?=\w)(?>(?:[^'\n]|(?<=\w)'(?=\w)){1,500})'(?!\w)"
)
_END = re.compile(
    r"(?<!\b[a-z]\.[a-z])(?<!\b(?:dr|mr|ms|vs|lt|st))(?<!\b(?:mrs|sgt|cpl|art|fig))\.(?=\s)"
    r"|[?!](?![?!\w/=])|[?!。।۔](?![?!a-z0-9])|\n"
)
_OPTION = re.compile(r"(?<![^\s?:;,。])\(?([abаб12]|ا|ب)[).:、](?!\d)")
_UNSPACED = regex.compile(rf"[{UNSPACED}]")
_SPACED = regex.compile(rf"[[\p{{L}}\p{{N}}]--[{UNSPACED}]][[\w']--[{UNSPACED}]]*", regex.V1)


def sentences(text: str) -> list[str]:
    ends = [end.end() for end in _END.finditer(text)]
    cut = (text[a:b] for a, b in zip([0, *ends], [*ends, len(text)], strict=True))
    return [" ".join(sentence.split()) for sentence in cut if any(map(str.isalnum, sentence))]


def sentence_around(text: str, start: int, end: int) -> tuple[int, int]:
    """Where the sentence that holds `text[start:end]` starts and ends."""
    before = [stop.end() for stop in _END.finditer(text, 0, start + 1) if stop.end() <= start]
    after = _END.search(text, end)
    return before[-1] if before else 0, after.end() if after else len(text)


def own_words(text: str) -> str:
    """With code and quotations blanked out, and everything else in its place."""
    text = CODE_BLOCK.sub(lambda block: "\n".ljust(len(block[0])), text)
    return QUOTATION.sub(lambda quotation: '""'.ljust(len(quotation[0])), text)


def options_start(text: str, *, numbered: bool = False) -> int | None:
    """Where a run such as "A) ... B) ..." begins."""
    firsts: dict[str, int] = {}
    follows = {"b": "a", "б": "а", "ب": "ا"} | ({"2": "1"} if numbered else {})
    for mark in _OPTION.finditer(text):
        # "Hepatitis A. ... hepatitis B." are not options.
        mid_sentence = re.fullmatch(r"\w ", text[max(0, mark.start() - 2) : mark.start()])
        if follows.get(mark[1]) in firsts:
            return firsts[follows[mark[1]]]
        if not (mid_sentence and mark[0][-1] in ".:"):
            firsts[mark[1]] = mark.start()
    return None


def size(text: str) -> float:
    """Roughly in words. About two characters make one in a script without spaces."""
    return len(_SPACED.findall(text)) + (0 if text.isascii() else len(_UNSPACED.findall(text)) / 2)
