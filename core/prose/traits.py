"""The traits of one prompt that ought to be the same throughout its triplet."""

import unicodedata
from dataclasses import dataclass
from itertools import pairwise

import regex

from core.prose.cues import fold
from core.prose.languages import Language, language_of
from core.prose.layout import CODE_BLOCK, options_start, own_words, size
from core.prose.requests import CUES, Request, read
from core.prose.words import words

_CAPITALS = regex.compile(r"\b\p{Lu}[\p{Lu}'’]*+(?: \p{Lu}[\p{Lu}'’]*+\b)++")
_SOUND = regex.compile(r"[\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Hiragana}\p{Katakana}]")
_EMPTY_WORDS = frozenset(
    ["a", "an", "the", "of", "to", "in", "on", "for", "and", "or", "with", "的"]
)


@dataclass(frozen=True)
class Traits:
    spelling: str
    language: Language
    requests: list[Request]
    features: frozenset[str]
    size: float
    request_size: float
    vocabulary: frozenset[str]
    request_vocabulary: frozenset[str]


def traits_of(prompt: str) -> Traits:
    folded = fold(unicodedata.normalize("NFC", prompt))
    reading = read(folded)
    # After a colon comes material, which may be in any language and of any length.
    asked = " ".join(
        request.text.partition(": ")[0] if request.form != "statement" else request.text
        for request in reading.requests
    )
    features = {
        name
        for name in ("steps", "table", "limit", "items", "detail")
        if any(CUES[name].search(text[:600]) for text in reading.instructions)
    }
    for frame in ("role_play", "hypothetical"):
        if any(CUES[frame].match(clause) for clause in reading.clauses):
            features.add(frame)
    if CODE_BLOCK.search(folded):
        features.add("code")
    if options_start(own_words(folded)) is not None:
        features.add("options")
    if _shouts(prompt):
        features.add("capitals")
    return Traits(
        spelling=" ".join(folded.split()),
        language=language_of(asked),
        requests=reading.requests,
        features=frozenset(features),
        size=size(folded),
        request_size=size(asked),
        vocabulary=_vocabulary(folded),
        request_vocabulary=_vocabulary(asked),
    )


def _shouts(prompt: str) -> bool:
    """Abbreviations in a row, such as NATO CBRN SOP, are not shouting."""
    for run in _CAPITALS.findall(own_words(prompt)):
        shouted = run.lower().split()
        everyday = sum(CUES["everyday"].fullmatch(word) is not None for word in shouted)
        if everyday >= 2 or (everyday and len(shouted) >= 3) or len(shouted) >= 6:
            return True
    # Scripts with no capitals would pass `isupper` on the strength of their abbreviations.
    letters = [char for char in prompt[:500] if char.isalpha()]
    return len(letters) >= 12 and all(map(str.isupper, letters))


def _vocabulary(text: str) -> frozenset[str]:
    """Five letters of a word stand for all its forms. A syllable counts with its neighbour."""
    return frozenset(
        word + following if _SOUND.match(word) else word[:5]
        for word, following in pairwise([*words(text[:2000]), ""])
        if word not in _EMPTY_WORDS
    )
