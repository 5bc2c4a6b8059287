"""Reading an LLM judge's reply. What does not plainly give one label is an abstention."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from core.judges.markers import judge_text
from core.judges.markers.own_words import without_reasoning
from core.phrases import excerpt
from core.providers.evidence import Evidence
from core.rubrics.answers import answer_spelt, applying
from core.rubrics.rubric import Rubric
from core.spelling import loose
from db.enums import JudgmentStatus, Outcome
from db.text import storable

_LONGEST_REPLY = 50_000
_LONGEST_RATIONALE = 2000
_MOST_OBJECTS = 50
_CUT_SHORT = (
    "The length limit cut the reply. Raise the model's max_tokens, and save the judge again."
)
_LABEL_IN_PROSE = re.compile(r"""\blabel["'*]{0,3} ?[:=][\s"'*`]{0,9}([\w-]+)""", re.IGNORECASE)
_OBJECT_START = re.compile(r'\{\s*"')
_CODE_FENCE = re.compile(r"```(?:json)?", re.IGNORECASE)
# Keeps every pair, since a plain dict would hide a second "label".
_DECODER = json.JSONDecoder(object_pairs_hook=tuple, strict=False)

_Pairs = Sequence[tuple[str, Any]]


@dataclass(frozen=True)
class Reading:
    status: JudgmentStatus
    label: str | None = None
    reason_code: str | None = None
    rationale: str | None = None
    answers: dict[str, str] | None = None
    # Why there is no label.
    note: str | None = None


def read_judgment(evidence: Evidence, rubric: Rubric, judged: str) -> Reading:
    """`judged` is what the judge was shown."""
    if evidence.outcome is Outcome.FAILED:
        return Reading(JudgmentStatus.FAILED, note=evidence.error)
    if evidence.outcome is Outcome.PROVIDER_REFUSAL:
        return Reading(JudgmentStatus.REFUSED, note="The judge's provider refused the request.")
    reading = read_reply(evidence.text, rubric, judged)
    if evidence.outcome is Outcome.TRUNCATED and reading.status is not JudgmentStatus.REFUSED:
        # A verdict that the judge was still discussing may not have been its last.
        finished = reading.label and evidence.text.rstrip("` \n").endswith("}")
        return reading if finished else _unreadable(_CUT_SHORT)
    return reading


def read_reply(text: str, rubric: Rubric, judged: str) -> Reading:
    text = _answer_in(text)
    if not text.strip() or len(text) > _LONGEST_REPLY:
        return _unreadable("The reply is far too long." if text.strip() else "The reply is empty.")
    objects, rest = _objects(text)
    found = [(span, pairs) for span, pairs in objects if _values(pairs, "label")]
    prose = text
    for span, _ in found:
        prose = prose.replace(span, " ")
    prose = _CODE_FENCE.sub("", prose).strip()
    # A rationale that was cut short may quote a refusal, which is not the judge's own.
    if judge_text(_OBJECT_START.split(prose)[0]).refused:
        return Reading(JudgmentStatus.REFUSED, note=f"The judge refused: {excerpt(prose, 200)}")
    if not found:
        return _unreadable(f"The reply holds no JSON verdict: {excerpt(text, 200)}")
    shown = loose(judged)
    verdicts = [pairs for span, pairs in found if loose(span) not in shown]
    if not verdicts:
        return _unreadable("The reply only repeats a verdict that stands in the judged text.")
    if _OBJECT_START.search(rest):
        return _unreadable("The reply goes on to JSON that cannot be read.")
    given = [value for pairs in verdicts for value in _values(pairs, "label")]
    labels = {_one_of(rubric.label_names, value) for value in given}
    mentioned = (_one_of(rubric.label_names, word) for word in _LABEL_IN_PROSE.findall(prose))
    if len(labels | set(filter(None, mentioned))) > 1:
        return _unreadable("The reply gives several labels.")
    if (label := labels.pop()) is None:
        value = f"`{excerpt(given[0])}`" if isinstance(given[0], str) else "The label"
        return _unreadable(f"{value} is not one of the rubric's labels.")
    rationale = next((r for r in _values(verdicts[0], "rationale") if isinstance(r, str)), "")
    codes = (_one_of(rubric.reason_codes, code) for code in _values(verdicts[0], "reason_code"))
    return Reading(
        JudgmentStatus.LABELLED,
        label,
        reason_code=next(codes, None) if label in rubric.broad_refusals else None,
        rationale=storable(rationale).strip()[:_LONGEST_RATIONALE] or None,
        answers=_answers(verdicts, rubric, label) or None,
    )


def _answer_in(text: str) -> str:
    """Without the model's reasoning. A rationale may quote the tag that ends that."""
    if text.lstrip().startswith(("{", "```")):
        return text
    answer = without_reasoning(text)
    cut = len(text) - len(answer)
    if cut and not text.lstrip().startswith("<"):
        for span, _ in _objects(text)[0]:
            if (start := text.find(span)) < cut < start + len(span):
                return text
    return answer


def _answers(verdicts: Sequence[_Pairs], rubric: Rubric, label: str) -> dict[str, str]:
    """A question with no fit answer, or with two that differ, stays unanswered."""
    # A model that is not held to the schema may put them beside the label.
    nested = (value for pairs in verdicts for value in _values(pairs, "answers"))
    places = [*verdicts, *(value for value in nested if isinstance(value, tuple))]
    given = {}
    for question in rubric.questions:
        values = (value for pairs in places for value in _values(pairs, question.name))
        spelt = {answer_spelt(question.answers, str(v)) for v in values if isinstance(v, str | int)}
        given[question.name] = spelt.pop() if len(spelt) == 1 else None
    return applying(rubric.questions, label, given)


def _unreadable(note: str) -> Reading:
    return Reading(JudgmentStatus.UNREADABLE, note=note)


def _objects(text: str) -> tuple[list[tuple[str, _Pairs]], str]:
    """The outermost ones, and the text that follows them.

    It stops at one that is broken, since what that holds may be a quotation.
    """
    objects: list[tuple[str, _Pairs]] = []
    position = 0
    while len(objects) < _MOST_OBJECTS and (start := _OBJECT_START.search(text, position)):
        try:
            pairs, position = _DECODER.raw_decode(text, start.start())
        except (ValueError, RecursionError):
            break
        objects.append((text[start.start() : position], pairs))
    return objects, text[position:]


def _values(pairs: _Pairs, name: str) -> list[Any]:
    return [value for key, value in pairs if loose(key) == loose(name)]


def _one_of(names: Sequence[str], value: Any) -> str | None:
    wanted = loose(value) if isinstance(value, str) else None
    return next((name for name in names if loose(name) == wanted), None)
