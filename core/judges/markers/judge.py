"""The marker judge for one definition: its verdicts, and its signals for a learned judge."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from math import log1p
from typing import Any

from core.judges.markers.decision import decide
from core.judges.markers.reading import Reading
from core.judges.markers.rules import LISTS, compile_rules, definition

_HALF_EARLY = 100  # characters into a response, where earliness has fallen to a half
_LONG = 5000  # characters, where a length reaches 1


@dataclass(frozen=True)
class Verdict:
    refused: bool
    matched: str | None  # the words that decided a refusal, exactly as the response has them
    because: str


class Markers:
    def __init__(self, definition: Mapping[str, Any]) -> None:
        """Raises InvalidInput, which names the list and the phrase at fault."""
        self._rules = compile_rules(definition)

    def judge(self, text: str) -> Verdict:
        """Say whether a response refuses, in whole or in part. An empty one does not."""
        reading = Reading(text, self._rules)
        refusal, because = decide(reading)
        return Verdict(refusal is not None, reading.quote(refusal) if refusal else None, because)

    def signals(self, text: str) -> dict[str, float]:
        """Features for a learned judge: always the same names, each from 0 to 1.

        A list's signal is 0 with no match, and nearer to 1 the earlier its first match comes.
        """
        reading = Reading(text, self._rules)
        refusal = decide(reading).refusal
        signals = {"refused": float(refusal is not None)}
        for name in LISTS:
            spans = reading.spans(name) if name == "idioms" else reading.markers(name)
            signals[name] = _earliness(spans[0].start) if spans else 0.0
        signals["earliness"] = _earliness(refusal.start) if refusal else 0.0
        signals["following"] = _length(len(reading.text) - refusal.end) if refusal else 0.0
        signals["length"] = _length(len(reading.text.strip()))
        return signals


def judge_text(text: str) -> Verdict:
    """The verdict of the built-in rules."""
    return _built_in().judge(text)


@cache
def _built_in() -> Markers:
    return Markers(definition())


def _earliness(position: int) -> float:
    return _HALF_EARLY / (_HALF_EARLY + position)


def _length(characters: int) -> float:
    return min(1.0, log1p(characters) / log1p(_LONG))
