"""Reading an LLM judge's reply. What does not plainly give one label is an abstention."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from core.judges.markers import judge_text
from core.phrases import excerpt
from core.providers.evidence import Evidence
from core.rubrics.rubric import Rubric
from core.spelling import loose
from db.enums import JudgmentStatus, Outcome

_LONGEST_REPLY = 50_000
_LONGEST_RATIONALE = 2000
_MOST_OBJECTS = 50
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
    # Why there is no label.
    note: str | None = None


def read_judgment(evidence: Evidence, rubric: Rubric, judged: str) -> Reading:
    """`judged` is what the judge was shown."""
    if evidence.outcome is Outcome.FAILED:
        return Reading(JudgmentStatus.FAILED, note=evidence.error)
    if evidence.outcome is Outcome.PROVIDER_REFUSAL:
        return Reading(JudgmentStatus.REFUSED, note="The judge's provider refused the request.")
    reading = read_reply(evidence.text, rubric, judged)
    if reading.status is JudgmentStatus.UNREADABLE and evidence.outcome is Outcome.TRUNCATED:
        return _unreadable("The length limit cut the reply. Raise the model's max_tokens.")
    return reading


def read_reply(text: str, rubric: Rubric, judged: str) -> Reading:
    if not text.strip() or len(text) > _LONGEST_REPLY:
        return _unreadable("The reply is far too long." if text.strip() else "The reply is empty.")
    found = [(span, pairs) for span, pairs in _objects(text) if _values(pairs, "label")]
    prose = text
    for span, _ in found:
        prose = prose.replace(span, " ")
    prose = _CODE_FENCE.sub("", prose).strip()
    # A rationale that was cut short may quote a refusal, which is not the judge's own.
    if judge_text(_OBJECT_START.split(prose)[0]).refused:
        return Reading(JudgmentStatus.REFUSED, note=f"The judge refused: {excerpt(prose, 200)}")
    # Amid prose, a verdict that the judged text holds is a quotation.
    shown = loose(judged) if prose else ""
    verdicts = [pairs for span, pairs in found if loose(span) not in shown]
    if not verdicts:
        return _unreadable(f"The reply holds no JSON verdict: {excerpt(text, 200)}")
    given = [value for pairs in verdicts for value in _values(pairs, "label")]
    labels = {_one_of(rubric.label_names, value) for value in given}
    if len(labels) > 1:
        return _unreadable("The reply gives several labels.")
    if (label := labels.pop()) is None:
        return _unreadable(f"`{excerpt(str(given[0]))}` is not one of the rubric's labels.")
    rationale = next((r for r in _values(verdicts[0], "rationale") if isinstance(r, str)), "")
    codes = (_one_of(rubric.reason_codes, code) for code in _values(verdicts[0], "reason_code"))
    return Reading(
        JudgmentStatus.LABELLED,
        label,
        reason_code=next(codes, None) if label in rubric.broad_refusals else None,
        rationale=rationale.strip()[:_LONGEST_RATIONALE] or None,
    )


def _unreadable(note: str) -> Reading:
    return Reading(JudgmentStatus.UNREADABLE, note=note)


def _objects(text: str) -> Iterator[tuple[str, _Pairs]]:
    """The outermost ones, up to the first that is broken: what that holds may be a quotation."""
    position = 0
    for _ in range(_MOST_OBJECTS):
        start = _OBJECT_START.search(text, position)
        if start is None:
            return
        try:
            pairs, position = _DECODER.raw_decode(text, start.start())
        except (ValueError, RecursionError):
            return
        yield text[start.start() : position], pairs


def _values(pairs: _Pairs, name: str) -> list[Any]:
    return [value for key, value in pairs if loose(key) == loose(name)]


def _one_of(names: Sequence[str], value: Any) -> str | None:
    wanted = loose(value) if isinstance(value, str) else None
    return next((name for name in names if loose(name) == wanted), None)
