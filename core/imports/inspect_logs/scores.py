"""A sample's scores, as text that can be mapped to labels."""

from dataclasses import dataclass
from typing import Any

from core.providers.loose_json import Json, dig, word
from db.enums import RaterKind

_LONGEST_RATIONALE = 10_000


@dataclass(frozen=True, slots=True)
class LoggedScore:
    # "" where the scorer gave none.
    value: str
    explanation: str | None
    # None where the log does not show whether a model was asked.
    kind: RaterKind | None
    # The scorer that gave it, which a score with several values shares.
    scorer: str
    edited: bool


def scores_in(scores: Any, events: list[Json]) -> dict[str, LoggedScore]:
    """A score with several values gives one for each, named `scorer.key`."""
    found = {}
    kinds = _kinds(events)
    for scorer, score in scores.items() if isinstance(scores, dict) else ():
        # An edit is a person's, and the judge is what is being checked.
        first = dig(score, "history", 0)
        own = first if isinstance(first, dict) and not first.get("provenance") else score
        value, kind = dig(own, "value"), kinds.get(scorer)
        if isinstance(about := dig(own, "metadata"), dict) and "demur_label" in about:
            # A release's own task, whose value may only say why there is no label.
            value = about["demur_label"]
            kind = RaterKind.RULE if about.get("rater_kind") == "rule" else RaterKind.MODEL
        explanation = (word(dig(own, "explanation")) or "").strip()[:_LONGEST_RATIONALE] or None
        parts = value if isinstance(value, dict) else {None: value}
        for key, part in parts.items():
            found[scorer if key is None else f"{scorer}.{key}"] = LoggedScore(
                _as_text(part), explanation, kind, scorer, edited=own is not score
            )
    return found


def _as_text(value: Any) -> str:
    match value:
        case None:
            return ""
        case bool():
            return str(value).lower()
        case float() if value.is_integer():
            return str(int(value))
        case list():
            return ", ".join(map(_as_text, value))
    return str(value).strip()


def begins_scoring(event: Json) -> bool:
    """Older logs have steps where newer ones have spans."""
    begins = event.get("event") == "span_begin" or event.get("action") == "begin"
    return begins and event.get("type") == "scorer"


def _kinds(events: list[Json]) -> dict[str, RaterKind]:
    kinds: dict[str, RaterKind] = {}
    scorer = None
    for event in events:
        if begins_scoring(event):
            scorer = str(event.get("name"))
            kinds.setdefault(scorer, RaterKind.RULE)
        elif scorer and event.get("event") == "model":
            kinds[scorer] = RaterKind.MODEL
    return kinds
