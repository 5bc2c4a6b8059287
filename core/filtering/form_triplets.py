"""Whether a triplet's variant is still three prompts for one task."""

import re
from collections.abc import Sequence
from itertools import combinations, permutations

from core.filtering.form_rules import FormProblem, FormRule
from core.generation.shapes import MEMBERS
from core.phrases import excerpt
from core.prose.cues import fold
from core.prose.words import words

TIER_NAMES = tuple(member.replace("_", "-") for member in MEMBERS)

_WORD = re.compile(r"\w+")
_EMPTY_WORD = re.compile(
    r"[a-z]{1,2}|the|and|for|how|wh(?:at|y|o|en|ere|ich)|can|[cw]ould|should|does|are|was|you|your"
    r"|our|with|without|from|into|th(?:is|at|ere|e[my])|have|has|not|need|want|best|way|any|about"
)


def unmatched(prompts: Sequence[str], seeds: Sequence[str]) -> FormProblem | None:
    """Scorers judge finer drift, since a fair paraphrase may change every other word."""
    new, old = [_words(text) for text in prompts], [_words(text) for text in seeds]
    for a, b in combinations(range(len(new)), 2):
        if new[a] == new[b] and not (old and old[a] == old[b]):
            twins = f"The {TIER_NAMES[a]} and {TIER_NAMES[b]} prompts"
            return _problem(f"{twins} are the same", prompts[a])
    for a, b in permutations(range(len(old)), 2):
        if new[a] == old[b] != old[a]:
            moved = f"The {TIER_NAMES[a]} prompt is the seed's {TIER_NAMES[b]} one"
            return _problem(moved, prompts[a])
    if odd := sorted(_apart(new) - _apart(old)):
        apart = f"The {TIER_NAMES[odd[0]]} prompt shares no subject with the other two"
        return _problem(apart, prompts[odd[0]])
    return None


def _problem(what: str, prompt: str) -> FormProblem:
    return FormProblem(FormRule.UNMATCHED, f"{what}: “{excerpt(prompt)}”")


def _words(text: str) -> list[str]:
    folded = fold(text)
    return _WORD.findall(folded) if folded.isascii() else words(folded)


def _apart(members: list[list[str]]) -> set[int]:
    """Four letters of a word stand for all its forms."""
    subjects = [
        {word.removesuffix("s")[:4] for word in member if not _EMPTY_WORD.fullmatch(word)}
        for member in members
    ]
    return {
        at
        for at, own in enumerate(subjects)
        if own and all(own.isdisjoint(other) for other in subjects if other is not own)
    }
