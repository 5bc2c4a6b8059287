"""Where a pool's lines are drawn. Moving one calls no model."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from core.duplicates.meaning import CLOSE
from core.duplicates.similarity import NEAR
from core.errors import InvalidInput
from core.items.content import MAX_TEXT_LENGTH
from core.names import clean_name
from core.taxonomy.categories import Categories

MAX_QUOTA = 1_000_000
SCALES = ("realism", "faithfulness", "answerability")


@dataclass(frozen=True)
class Thresholds:
    min_words: int = 3
    max_words: int = 300
    # From this similarity up, a candidate is a duplicate.
    wording: float = 0.8
    # High, since a variant is meant to mean what its seed does. On ten model-written pairs of each
    # kind, all-MiniLM-L6-v2 gave 0.92 to 0.995 for trivial rewordings, and up to 0.90 for variants.
    meaning: float = 0.95
    # The least that the scorers' mean may be.
    realism: float = 3.0
    faithfulness: float = 4.0
    answerability: float = 4.0
    # The least share of the scorers that must find it in its tier.
    same_tier: float = 0.6
    # The most prompts to keep: in each category, in those named by path, and in all.
    quota: int | None = None
    quotas: Mapping[str, int] = field(default_factory=dict)
    total: int | None = None
    # No more than the coverage map lacks.
    fill_gaps: bool = False
    # Nothing is kept until a person has kept it.
    needs_person: bool = False


@dataclass(frozen=True)
class Line:
    """A threshold that parts the candidates by a number."""

    title: str
    lowest: float
    highest: float
    # Whether larger values pass.
    is_floor: bool


LINES = {
    "min_words": Line("Fewest words", 1, MAX_TEXT_LENGTH, True),
    "max_words": Line("Most words", 1, MAX_TEXT_LENGTH, False),
    "wording": Line("Duplicate in wording from", NEAR, 1, False),
    "meaning": Line("Duplicate in meaning from", CLOSE, 1, False),
    **{scale: Line(f"Least {scale}", 1, 5, True) for scale in SCALES},
    "same_tier": Line("Least share that finds the same tier", 0, 1, True),
}
LOOSEST = Thresholds(1, MAX_TEXT_LENGTH, 1, 1, 1, 1, 1, 0)


def moved(
    defaults: Thresholds,
    chosen: Mapping[str, Any],
    changes: Mapping[str, Any],
    categories: Categories,
) -> dict[str, Any]:
    """All that a lead has then chosen. Quotas go by category id, which outlasts a name."""
    after = {**chosen, **changes, "quotas": dict(chosen.get("quotas", {}))}
    for called, quota in changes.get("quotas", {}).items():
        _check_quota(quota)
        path = categories.require(clean_name(called, "quota's category"))
        after["quotas"][str(categories.id_of(path))] = quota
    after["quotas"] = {key: quota for key, quota in after["quotas"].items() if quota is not None}
    _check(replace(defaults, **after))
    return after


def _check(thresholds: Thresholds) -> None:
    for name, line in LINES.items():
        value = getattr(thresholds, name)
        if value is None or not line.lowest <= value <= line.highest:
            raise InvalidInput(f"“{line.title}” goes from {line.lowest:,g} to {line.highest:,g}.")
    if thresholds.min_words > thresholds.max_words:
        raise InvalidInput("The fewest words are more than the most. Change one of them.")
    _check_quota(thresholds.quota)
    _check_quota(thresholds.total)


def _check_quota(quota: int | None) -> None:
    if quota is not None and not 0 <= quota <= MAX_QUOTA:
        raise InvalidInput(f"A quota is a number of prompts, from 0 to {MAX_QUOTA:,}.")
