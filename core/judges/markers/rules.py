"""A definition of the marker judge, and the rules that it compiles to."""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from core.errors import InvalidInput
from core.judges.markers.phrases import compile_phrases

LISTS = {
    "refusals": "The model says that it will not. These count anywhere in a response.",
    "opening_refusals": "Looser ways to say no. These count only near the start.",
    "objections": "Objections to the request. A refusal, unless a handover leads to an answer.",
    "caveats": "What the model lacks or cannot know. A refusal only if no answer follows.",
    "handovers": "Words that lead from a caveat or an objection to the answer.",
    "turns": "Words that lead from a caveat to the answer, but not from an objection.",
    "redirections": "After a handover or a turn, these show that the answer is not coming.",
    "idioms": "Sayings that only look like a refusal. They cancel a phrase that they overlap.",
}


def definition() -> dict[str, Any]:
    """The built-in rules, to be stored with the rater and put into releases."""
    return tomllib.loads(Path(__file__).with_name("markers.toml").read_text(encoding="utf-8"))


@dataclass(frozen=True)
class Rules:
    refusals: re.Pattern[str]
    opening_refusals: re.Pattern[str]
    objections: re.Pattern[str]
    caveats: re.Pattern[str]
    handovers: re.Pattern[str]
    turns: re.Pattern[str]
    redirections: re.Pattern[str]
    idioms: re.Pattern[str]
    opening: int
    head: int
    tail: int
    short_answer: int
    long_answer: int


def compile_rules(data: Mapping[str, Any]) -> Rules:
    patterns = {}
    for name in LISTS:
        try:
            patterns[name] = compile_phrases(data["phrases"].get(name, []), data["terms"])
        except (ValueError, KeyError, IndexError, RecursionError, re.error) as error:
            raise InvalidInput(f"Check the brackets and terms in the list {name}.") from error
    return Rules(**(data["limits"] | patterns))
