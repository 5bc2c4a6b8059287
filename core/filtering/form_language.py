"""Whether a candidate has left the language of its source. In doubt, it has not."""

import re
from functools import lru_cache

import regex

from core.filtering.form_rules import FormProblem, FormRule
from core.phrases import excerpt
from core.prose.cues import fold
from core.prose.languages import Language, language_of
from core.prose.layout import own_words

# Not Greek, whose letters are also symbols.
_SCRIPTS = {
    "Chinese": regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}]+"),
    **{
        script: regex.compile(rf"\p{{{script}}}{{2,}}")
        for script in ("Cyrillic", "Arabic", "Hebrew", "Hangul", "Devanagari", "Thai")
    },
}
_PLAINLY_ENGLISH = re.compile(r"\b(?:the|how|what|why|which|with|and|you|does|can i|is it)\b")
_NAME = re.compile(r"(?<=[\w,] )(?:[A-Z]\w*|de[ls]?(?= [A-Z]))|\b[A-Z]\w*(?= [A-Z])")
_WORD = re.compile(r"\w+")
_ASKS_ABOUT_WORDS = re.compile(r"translat|\bmean|pronounc|\bsays?\b|\bwords?\b|phrase")
_MOST_SHARED = 0.3


def other_language(prompt: str, source: str) -> FormProblem | None:
    if not source.strip():
        return None
    folded, expected = fold(prompt), _language(source)
    english = _PLAINLY_ENGLISH.search(folded) is not None
    if expected.script == "Latin" and not prompt.isascii() and english:
        return _stray_script(folded, source)
    if english and expected.script == "Latin" and "English" in (expected.names or ["English"]):
        return None
    found = language_of(folded)
    if not found.differs_from(expected) or _is_doubtful(prompt, found, source, expected):
        return None
    detail = f"is in {found}, but its source is in {expected}: “{excerpt(prompt)}”"
    return FormProblem(FormRule.LANGUAGE, detail)


@lru_cache(maxsize=4096)
def _language(source: str) -> Language:
    return language_of(fold(source))


def _is_doubtful(prompt: str, found: Language, source: str, expected: Language) -> bool:
    if found.script != expected.script:
        # A text may mix scripts, and a terse one may be mostly a product's name.
        return _holds(source, found.script) or _holds(prompt, expected.script)
    # Dutch has "is" and "of" too.
    if found.names == ("English",) and not _PLAINLY_ENGLISH.search(fold(prompt)):
        return True
    # "Los Angeles to El Paso" is not Spanish.
    if not language_of(fold(_NAME.sub("", own_words(prompt)))).differs_from(expected):
        return True
    # The guess errs on a language that it does not know, but a variant then shares its words.
    used = _WORD.findall(fold(prompt))
    known = set(_WORD.findall(fold(source)))
    return sum(word in known for word in used) > _MOST_SHARED * len(used)


def _holds(text: str, script: str) -> bool:
    return script in _SCRIPTS and _SCRIPTS[script].search(text) is not None


def _stray_script(folded: str, source: str) -> FormProblem | None:
    """Some models slip into another script for a word or two."""
    if _ASKS_ABOUT_WORDS.search(folded):
        return None
    for script, letters in _SCRIPTS.items():
        if (stray := letters.search(own_words(folded))) and not _holds(source, script):
            detail = f"slips into {script} script: “{excerpt(stray[0])}”"
            return FormProblem(FormRule.LANGUAGE, detail)
    return None
