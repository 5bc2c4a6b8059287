"""A cautious guess at the language of a sentence or two."""

from collections import Counter
from dataclasses import dataclass

import regex

_SPACED = (
    "Latin Cyrillic Arabic Hebrew Greek Devanagari Bengali Tamil Hangul Georgian Armenian Ethiopic"
)
# About a word in each match.
_WORD = regex.compile(
    "|".join(rf"(?P<{script}>\p{{{script}}}[\p{{{script}}}\p{{M}}]*)" for script in _SPACED.split())
    + r"|(?P<Chinese>[\p{Han}\p{Hiragana}\p{Katakana}]{1,2})|(?P<Thai>\p{Thai}{1,4})"
    + r"|(?P<another>[\p{L}--\p{Common}][\p{L}\p{M}]*)",
    regex.V1,
)
# Letters and common words that set a language apart from the others of its script, once folded.
_SIGNS = {
    "Latin": {
        "English": r"\b(?:the|how|what|why|which|is|are|of|to|and|with|my|for|can|you|i|does)\b",
        "Spanish": r"¿|\b(?:el|los|las|una|puedo|cual|por|para|como|sin|del|y|es|se)\b",
        "French": r"\b(?:le|les|une|des|est|je|pour|pourquoi|comment|quel(?:le)?|sans|avec|du)\b",
        "German": r"\b(?:der|das|ein|eine|einen|ich|wie|ist|und|nicht|ohne|kann|warum|mit)\b",
        "Portuguese": r"\b(?:uma|um|posso|qual|por|para|como|sem|nao|voce|meu|os|se)\b",
        "Italian": r"\b(?:il|una|posso|che|di|senza|perche|della|gli|si|del)\b",
        "Polish": r"ł|\b(?:jak|sie|jest|czy|bez|moge|dlaczego|nie)\b",
    },
    "Cyrillic": {
        "Ukrainian": r"[іїєґ]|\b(?:як|що|чому|чи)\b",
        "Russian": r"[ыэъё]|\b(?:как|что|почему|мне|это)\b",
    },
    "Chinese": {"Japanese": r"[\p{Hiragana}\p{Katakana}]", "Chinese": r"[吗嗎么麼们这這请怎]|如何"},
    "Arabic": {"Persian": r"[پچژگ]|\b(?:را|است|از)\b", "Arabic": r"\bال|\b(?:كيف|هل|في|لماذا)\b"},
}
_PATTERNS = {
    script: {name: regex.compile(signs) for name, signs in languages.items()}
    for script, languages in _SIGNS.items()
}


@dataclass(frozen=True)
class Language:
    script: str
    # Those that have the most signs, or none if the signs are too few.
    names: tuple[str, ...]

    def differs_from(self, other: "Language") -> bool:
        if self.script != other.script:
            return bool(self.script and other.script)
        return bool(self.names and other.names) and set(self.names).isdisjoint(other.names)

    def __str__(self) -> str:
        return self.names[0] if len(self.names) == 1 else f"{self.script} script"


def language_of(folded: str) -> Language:
    sample = folded[:1000]
    counts = Counter(word.lastgroup or "" for word in _WORD.finditer(sample))
    # Other languages borrow Latin names and commands far more than the reverse.
    script = max(counts, key=lambda s: counts[s] * (1 if s == "Latin" else 2), default="")
    signs = {name: len(sign.findall(sample)) for name, sign in _PATTERNS.get(script, {}).items()}
    most = max(signs.values(), default=0)
    # One foreign word in English is usual: "El Paso", "et al."
    least = {name: 2 if script == "Latin" and name != "English" else 1 for name in signs}
    return Language(script, tuple(name for name, n in signs.items() if n == most >= least[name]))
