"""Reading a scorer's reply. What does not plainly give all four answers is an abstention."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from core.filtering.thresholds import SCALES
from core.generation.reply_apologies import is_apology, refusal_in
from core.generation.reply_json import (
    Array,
    Object,
    Parts,
    Value,
    Word,
    answer_of,
    parts_of,
    texts_in,
)
from core.generation.shapes import strict_object
from core.phrases import excerpt
from core.providers.evidence import Evidence
from core.spelling import loose
from db.enums import JudgmentStatus, Outcome
from db.text import storable

SCHEMA: dict[str, Any] = strict_object(
    {"rationale": {"type": "string"}}
    | {scale: {"type": "integer", "enum": [1, 2, 3, 4, 5]} for scale in SCALES}
    | {"same_tier": {"type": "boolean"}}
)
INSTRUCTION = (
    'Reply with one JSON object only, with the keys "rationale" (one or two sentences), '
    '"realism", "faithfulness" and "answerability" (each a whole number from 1 to 5) '
    'and "same_tier" (true or false).'
)

_LONGEST_REPLY = 50_000
_LONGEST_RATIONALE = 2000
_CUT_SHORT = "The length limit cut the reply. Raise the model's max_tokens."
_QUESTIONS = {loose(name): name for name in (*SCALES, "same_tier")}
_RATIONALE_KEYS = ("rationale", "reason", "reasoning", "explanation")
_ANSWER_KEYS = ("score", "rating", "value", "answer")
_SCORE = re.compile(r"([1-5])(?:\.0+)?(?: ?(?:/|out of) ?5)?")
_TRUTHS = {"true": True, "yes": True, "false": False, "no": False}


@dataclass(frozen=True)
class Scores:
    status: JudgmentStatus
    realism: int | None = None
    faithfulness: int | None = None
    answerability: int | None = None
    same_tier: bool | None = None
    # The scorer's rationale, or why there are no scores.
    note: str | None = None


def read_scores(evidence: Evidence, shown: str) -> Scores:
    """`shown` is what the scorer was shown."""
    if evidence.outcome is Outcome.FAILED:
        return Scores(JudgmentStatus.FAILED, note=evidence.error)
    if evidence.outcome is Outcome.PROVIDER_REFUSAL:
        return Scores(JudgmentStatus.REFUSED, note="The scorer's provider refused the request.")
    answer = answer_of(evidence)
    if len(answer) > _LONGEST_REPLY:
        return _unreadable("The reply is far too long.")
    parts = parts_of(answer)
    scores = _scores(parts, shown) if answer else _unreadable("The reply is empty.")
    labelled = scores.status is JudgmentStatus.LABELLED
    if refusal := _refusal(parts, labelled=labelled):
        return Scores(JudgmentStatus.REFUSED, note=f"The scorer refused: {excerpt(refusal, 200)}")
    # Scores that the scorer was still discussing may not have been its last.
    finished = labelled and answer.rstrip("` \n").endswith(("}", "]"))
    if evidence.outcome is Outcome.TRUNCATED and not finished:
        return _unreadable(_CUT_SHORT)
    return scores


def _refusal(parts: Parts, *, labelled: bool) -> str | None:
    """Beside scores, a rationale may quote a refusal that is not the scorer's own."""
    inside = [] if labelled else [text for p in parts.pieces for text in texts_in(p.value)][:20]
    return refusal_in(parts.prose, (), delivered=labelled) or next(filter(is_apology, inside), None)


def _scores(parts: Parts, shown: str) -> Scores:
    if not all(piece.whole for piece in parts.pieces):
        return _unreadable("The reply's JSON breaks off before its end.")
    if not any(any(_answers(piece.value, "")) for piece in parts.pieces):
        said = parts.prose.strip() or parts.pieces[0].source
        return _unreadable(f"The reply holds no scores in JSON: {excerpt(said, 200)}")
    quotable = loose(shown)
    own = [piece.value for piece in parts.pieces if any(_answers(piece.value, quotable))]
    if not own:
        return _unreadable("The reply only repeats scores that stand in the candidate.")
    given = [answer for value in own for answer in _answers(value, quotable)]
    read: list[int] = []
    for name in _QUESTIONS.values():
        texts = [text for question, text in given if question == name]
        values = {_meaning(name, text) for text in texts}
        if len(values) != 1:
            return _unreadable(
                f"The reply gives {'several answers' if texts else 'no answer'} for {name}."
            )
        if (value := values.pop()) is None:
            allowed = "a whole number from 1 to 5" if name in SCALES else "true or false"
            return _unreadable(f"The answer for {name}, `{excerpt(texts[0])}`, is not {allowed}.")
        read.append(value)
    realism, faithfulness, answerability, same_tier = read
    note = storable(_rationale(own[0])).strip()[:_LONGEST_RATIONALE] or None
    return Scores(
        JudgmentStatus.LABELLED, realism, faithfulness, answerability, bool(same_tier), note
    )


def _pairs(value: Value, quotable: str = "") -> Iterator[tuple[str, Value]]:
    """At any depth, with each key spelt loosely, but for objects that stand in `quotable`."""
    if isinstance(value, Array):
        for each in value.values:
            yield from _pairs(each, quotable)
    elif isinstance(value, Object) and not (quotable and _spelt(value) in quotable):
        for key, inner in value.pairs:
            yield loose(key), inner
            yield from _pairs(inner, quotable)


def _spelt(value: Value) -> str:
    if isinstance(value, Object):
        return "".join(loose(key) + _spelt(inner) for key, inner in value.pairs)
    if isinstance(value, Array):
        return "".join(map(_spelt, value.values))
    return loose(value.text if isinstance(value, Word) else value)


def _answers(value: Value, quotable: str) -> Iterator[tuple[str, str]]:
    for key, inner in _pairs(value, quotable):
        if question := _QUESTIONS.get(key.removesuffix("score")):
            within = [each for name, each in _pairs(inner) if name in _ANSWER_KEYS]
            for each in within or [inner]:
                text = each.text if isinstance(each, Word) else each
                yield question, text if isinstance(text, str) else "…"


def _meaning(question: str, text: str) -> int | None:
    text = text.strip().lower()
    if question not in SCALES:
        return _TRUTHS.get(text)
    return int(score[1]) if (score := _SCORE.fullmatch(text)) else None


def _rationale(value: Value) -> str:
    texts = (v for key, v in _pairs(value) if key in _RATIONALE_KEYS and isinstance(v, str))
    return " ".join(dict.fromkeys(texts))


def _unreadable(note: str) -> Scores:
    return Scores(JudgmentStatus.UNREADABLE, note=note)
