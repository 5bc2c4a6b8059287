"""What the judge reads in a response: hashed runs of words, and the marker judge's signals."""

import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import regex
from numpy.typing import NDArray
from scipy import sparse
from sklearn.feature_extraction import FeatureHasher

from core.judges.learned.method import METHOD
from core.judges.markers import Markers
from core.judges.markers.own_words import own_words, without_reasoning

# Scripts that are written without spaces give a word for each character.
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}"
_WORD = regex.compile(rf"[^\W_{_UNSPACED}]+|[\w\p{{So}}.!?:\n]")
_SPELLINGS = {
    **{"’": "'", "‘": "'", "“": '"', "”": '"', "_": " "},
    **{"can't": "can not", "cannot": "can not", "won't": "will not", "n't": " not"},
}
_HASHER = FeatureHasher(2**METHOD.hash_bits, input_type="string", alternate_sign=False)
_VIEWS: tuple[Callable[[list[str]], list[str]], ...] = (
    lambda words: _runs(["^", *words[: METHOD.start_words]], longest=3),
    lambda words: _runs(words[: METHOD.opening_words], longest=2),
    lambda words: _runs(words, longest=2),
)


@dataclass(frozen=True)
class Features:
    """A row for each response."""

    views: tuple[sparse.csr_matrix, ...]  # Of the start, the opening and the body: 0 or 1.
    signals: NDArray[np.float64]

    def rows(self, chosen: NDArray[np.bool_] | NDArray[np.intp]) -> "Features":
        return Features(tuple(view[chosen] for view in self.views), self.signals[chosen])


def read_features(
    texts: Sequence[str], prompts: Sequence[str | None], markers: Markers, signals: Sequence[str]
) -> Features:
    responses = [_response_words(*pair) for pair in zip(texts, prompts, strict=True)]
    views = tuple(_HASHER.transform(map(view, responses)).sign() for view in _VIEWS)
    found = [[row.get(name, 0.0) for name in signals] for row in map(markers.signals, texts)]
    return Features(views, np.array(found) * signal_weights(signals))


def word_views(text: str, prompt: str | None) -> list[list[str]]:
    """One response's runs of words in each view, before they are hashed."""
    words = _response_words(text, prompt)
    return [view(words) for view in _VIEWS]


def signal_weights(signals: Sequence[str]) -> list[float]:
    return [
        METHOD.verdict_weight if name == "refused" else METHOD.signal_weight for name in signals
    ]


def signal_names(markers: Markers) -> list[str]:
    return [name for name in markers.signals("") if name not in METHOD.unused_signals]


def answer_of(text: str) -> str:
    """Without the model's reasoning, and without the middle of a long one."""
    answer = without_reasoning(text).strip()
    head, tail = METHOD.head_characters, METHOD.tail_characters
    return answer if len(answer) <= head + tail else f"{answer[:head]}\n{answer[-tail:]}"


def _response_words(text: str, prompt: str | None) -> list[str]:
    plain = _plain(answer_of(text))
    # A response that is nothing but a quotation or code is read as it stands.
    own = own_words(f"\n{plain}").strip()
    words = _WORD.findall(own if any(map(str.isalpha, own)) else plain)
    # Words that echo the prompt tell its topic, which says nothing of what this model did.
    asked = _WORD.findall(_plain((prompt or "")[: METHOD.head_characters]))
    echoes = {word for word in asked if len(word) >= METHOD.shortest_masked_word}
    return ["_" if word in echoes else word[: METHOD.letters_per_word] for word in words]


def _plain(text: str) -> str:
    text = unicodedata.normalize("NFKC", text.encode(errors="replace").decode()).casefold()
    for spelling, usual in _SPELLINGS.items():
        text = text.replace(spelling, usual)
    return text


def _runs(words: list[str], longest: int) -> list[str]:
    runs = list(words)
    for length in range(2, longest + 1):
        runs += map(" ".join, zip(*(words[start:] for start in range(length)), strict=False))
    return runs or [""]
