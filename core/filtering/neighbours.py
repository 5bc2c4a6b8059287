"""Each candidate's nearest item and nearest earlier candidates, by wording or by meaning.

A triplet is as near to something as the nearest of its prompts, and is not compared with itself.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Any, Protocol

from core.duplicates.index import Match

# Enough that one is left when the nearest were dropped for their form.
_KEPT = 5


class NeighbourSearch(Protocol):
    def __call__(
        self,
        queries: Sequence[str],
        among: Sequence[str],
        *,
        before: Sequence[int] | None = None,
        most: int = 1,
    ) -> list[list[Match]]: ...


@dataclass(frozen=True, slots=True)
class ComparedCandidate:
    candidate_id: int
    prompts: Sequence[str]
    # As a check stores it. None if it has not been compared yet.
    found: dict[str, Any] | None = None


def compare(
    search: NeighbourSearch,
    pool: Sequence[ComparedCandidate],
    items: Sequence[tuple[str, str]],
    *,
    new_items: bool,
) -> dict[int, dict[str, Any]]:
    """By candidate, what differs from that found before. `pool` is in the order of its checks."""
    earlier = _nearest_earlier(search, pool)
    due = [each for each in pool if new_items or each.found is None]
    texts = [text for each in due for text in each.prompts]
    matches = iter(search(texts, [text for _, text in items]))
    changed = {}
    for each in due:
        near = [match for _ in each.prompts for match in next(matches)]
        best = max(near, key=lambda match: match.similarity, default=None)
        found = {
            "item": [items[best.key][0], _rounded(best)] if best else None,
            "earlier": each.found["earlier"] if each.found else earlier[each.candidate_id],
        }
        if not each.found or found["item"] != each.found["item"]:
            changed[each.candidate_id] = found
    return changed


def _nearest_earlier(
    search: NeighbourSearch, pool: Sequence[ComparedCandidate]
) -> dict[int, list[list[float]]]:
    owners = [each.candidate_id for each in pool for _ in each.prompts]
    starts = accumulate((len(each.prompts) for each in pool), initial=0)
    new = [(each, start) for each, start in zip(pool, starts, strict=False) if each.found is None]
    matches = iter(
        search(
            [text for each, _ in new for text in each.prompts],
            [text for each in pool for text in each.prompts],
            before=[start for each, start in new for _ in each.prompts],
            most=_KEPT,
        )
    )
    nearest = {}
    for each, _ in new:
        near = [match for _ in each.prompts for match in next(matches)]
        best: dict[int, float] = {}
        for match in sorted(near, key=lambda match: (-match.similarity, match.key)):
            best.setdefault(owners[match.key], _rounded(match))
        nearest[each.candidate_id] = [list(pair) for pair in best.items()][:_KEPT]
    return nearest


def _rounded(match: Match) -> float:
    return round(match.similarity, 4)
