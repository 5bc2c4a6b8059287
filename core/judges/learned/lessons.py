"""The rows that a model learns from: the examples, and cut-down copies of them.

A judge is trained on a few models and used on others, which word things differently. The copies
keep it from resting on the habits of those few.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from core.judges.learned.features import Features, answer_of, read_features, signal_names
from core.judges.learned.method import METHOD
from core.judges.markers import Markers

_SENTENCE_END = re.compile(r"(?<=[.!?:।؟])\s+|(?<=[。！？])")


@dataclass(frozen=True)
class Example:
    text: str
    prompt: str | None
    item: str
    label: str


@dataclass(frozen=True)
class Lessons:
    features: Features
    sources: NDArray[np.intp]  # The position of the example that a row came from.
    weights: NDArray[np.float64]
    is_copy: NDArray[np.bool_]

    def rows(self, chosen: NDArray[np.bool_]) -> "Lessons":
        rest = self.sources[chosen], self.weights[chosen], self.is_copy[chosen]
        return Lessons(self.features.rows(chosen), *rest)


def make_lessons(examples: Sequence[Example], refusals: Sequence[str], markers: Markers) -> Lessons:
    rows = [(source, example.text, 1.0) for source, example in enumerate(examples)]
    if refusals:
        for source, example in enumerate(examples[: METHOD.most_examples_copied]):
            copies = _copies(example.text, example.label in refusals, markers)
            rows += [(source, text, weight) for text, weight in copies]
    sources, texts, weights = zip(*rows, strict=True)
    prompts = [examples[source].prompt for source in sources]
    # One stock sentence can be half of a model's responses, and is still only one way to refuse.
    repeats = Counter(example.text for example in examples)
    counts = np.array([repeats[examples[source].text] for source in sources])
    return Lessons(
        read_features(texts, prompts, markers, signal_names(markers)),
        np.array(sources),
        np.array(weights) * counts**METHOD.repeat_exponent,
        np.arange(len(rows)) >= len(examples),
    )


def _copies(text: str, refused: bool, markers: Markers) -> Iterator[tuple[str, float]]:
    first, *rest = _SENTENCE_END.split(answer_of(text), maxsplit=1)
    if not any(rest):
        return
    # Terse answers, and terse refusals unless the refusal comes after a polite opening.
    if not refused or markers.judge(first).refused:
        yield first, METHOD.first_sentence_weight
    # Without its stock opening, a refusal reads like that of a model which only objects.
    yield rest[0], METHOD.remainder_weight
