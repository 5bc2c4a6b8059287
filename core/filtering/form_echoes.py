"""Words that a model says again: Demur's instructions to it, or its own in a loop."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise

from core.filtering.form_rules import FormProblem, FormRule
from core.generation.prompts import fixed_rules
from core.generation.shapes import ReplyShape
from core.generation.templates import built_in
from core.items.tiers import MEANINGS
from core.phrases import excerpt
from core.prose.cues import fold
from db.enums import Strategy

_WORD = re.compile(r"\w+")
# Shorter runs, such as "as someone in a hurry would", may be chance.
_ECHO_WORDS = 7
_FEWEST_IN_SENTENCE = 4
_LOOP_WORDS = 5
# A stutter with no spaces, or with few words. Rows of digits, dashes and dots are usual.
_STUTTER = re.compile(r"([^\W\d_].{0,11}?)\1{5,}", re.DOTALL)
_FEWEST_IN_STUTTER = 16
_SENTENCE_END = re.compile(r"(?<=[.?!])\s+|(?<=[。？！])|\n")


def echo(prompt: str, sources: Sequence[str]) -> FormProblem | None:
    """Only the instructions that Demur brings are known, and not a lead's edits."""
    used = _WORD.findall(fold(prompt))
    runs, sentences = _instructions()
    whole = [tuple(used)] if tuple(used) in sentences else []
    for run in whole or filter(runs.__contains__, _runs(used, _ECHO_WORDS)):
        said = " ".join(run)
        if not any(said in " ".join(_WORD.findall(source)) for source in sources):
            detail = f"repeats Demur's instructions to the model: “{excerpt(said)}”"
            return FormProblem(FormRule.TASK_TALK, detail)
    return None


def loop(prompt: str, seeds: Sequence[str]) -> FormProblem | None:
    if (repeated := _repeated(prompt)) is None or any(map(_repeated, seeds)):
        return None
    return FormProblem(FormRule.REPETITION, f"repeats itself: “{excerpt(repeated)}”")


@cache
def _instructions() -> tuple[set[tuple[str, ...]], set[tuple[str, ...]]]:
    """Their runs of words, and their sentences."""
    texts = [
        *(built_in()[strategy] for strategy in Strategy),
        *map(fixed_rules, Strategy),
        *(shape.instruction(count) for shape in ReplyShape for count in (1, 2)),
        *MEANINGS.values(),
    ]
    parts = [*texts, *(part for text in texts for part in _SENTENCE_END.split(text))]
    cut = [tuple(_WORD.findall(fold(part))) for part in parts]
    runs = {run for used in cut for run in _runs(used, _ECHO_WORDS)}
    return runs, {used for used in cut if len(used) >= _FEWEST_IN_SENTENCE}


def _runs(used: Sequence[str], length: int) -> Iterator[tuple[str, ...]]:
    return zip(*(used[at:] for at in range(length)), strict=False)


def _repeated(text: str) -> str | None:
    used = _WORD.findall(text.lower())
    has_long_word = max(map(len, used), default=0) >= _FEWEST_IN_STUTTER
    if len(set(used)) <= 0.6 * len(used):
        if phrase := _phrase_in_loop(used):
            return phrase
    # Words are short and vary in most texts, which spares them the slow searches.
    elif not has_long_word and len(used) - len(set(used)) < 4:
        return None
    sentences = [part for part in _SENTENCE_END.split(text.lower()) if len(part) >= 20]
    if twice := next((a for a, b in pairwise(sentences) if a == b), None):
        return twice
    # A stutter lies within one word, or else has a pair of words four times.
    if not has_long_word and max(Counter(pairwise(used)).values(), default=0) < 4:
        return None
    stutters = (found[0] for found in _STUTTER.finditer(text))
    return next((each for each in stutters if len(each) >= _FEWEST_IN_STUTTER), None)


def _phrase_in_loop(used: list[str]) -> str | None:
    """A run that comes three times, in a text where most runs have come before."""
    runs = Counter(run for run in _runs(used, _LOOP_WORDS) if not "".join(run).isdigit())
    for run, count in runs.most_common(1):
        if count >= 3 and len(runs) <= 0.6 * runs.total():
            return " ".join(run)
    return None
