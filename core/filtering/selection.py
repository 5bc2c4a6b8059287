"""The fifth stage: the best under the quotas, spread over seeds and strategies."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from math import inf

from sqlmodel import Session

from core.accounts.actor import OPERATOR
from core.filtering.entries import Origin, PoolEntry
from core.filtering.thresholds import Thresholds
from core.generation.prompts import Source
from core.items.tiers import TRIPLET_TIERS
from core.taxonomy.categories import SEPARATOR, standing_categories
from core.taxonomy.coverage import coverage_in
from db.enums import Tier

# What a limit is on: "total", "quota" and a category, or "gap", a category and a tier.
Limit = tuple[str | None, ...]


def in_order_of_choice(entries: Iterable[PoolEntry]) -> list[PoolEntry]:
    """Each seed's best, then each one's second best, and so on, by another strategy if it can."""
    best_first = sorted(entries, key=_merit)
    siblings: defaultdict[Origin, list[tuple[int, int]]] = defaultdict(list)
    used: Counter[object] = Counter()
    for place, entry in enumerate(best_first):
        siblings[entry.origin].append((used[entry.origin, entry.strategy], place))
        used[entry.origin, entry.strategy] += 1
    turns = (
        (turn, place) for own in siblings.values() for turn, (_, place) in enumerate(sorted(own))
    )
    return [best_first[place] for _, place in sorted(turns)]


def _merit(entry: PoolEntry) -> tuple[float, float, str]:
    """Among equal scores, the one that is least like any other comes first."""
    nearest = entry.findings.wording[:1] if entry.findings else ()
    return -sum(entry.mean or ()), nearest[0].similarity if nearest else 0, entry.public_id


class Room:
    """How many more prompts each limit allows."""

    def __init__(self, thresholds: Thresholds, gaps: Mapping[tuple[str, Tier], int]) -> None:
        self._thresholds, self._gaps = thresholds, gaps
        self._left: dict[Limit, float] = {}
        self._needs: dict[object, Counter[Limit]] = {}

    @property
    def is_overfull(self) -> bool:
        return any(left < 0 for left in self._left.values())

    def full_for(self, source: Source) -> Limit | None:
        """The first limit that one more from this source would pass."""
        return next((at for at, n in self._need(source).items() if self._left[at] < n), None)

    def take(self, source: Source, *, is_item: bool = False) -> None:
        for limit, count in self._need(source).items():
            # The coverage map has counted the items already.
            if not (is_item and limit[0] == "gap"):
                self._left[limit] -= count

    def _need(self, source: Source) -> Counter[Limit]:
        key = source.category, source.tiers
        if key not in self._needs:
            limits = [each for tier in source.tiers for each in self._limits(source.category, tier)]
            self._left = dict(limits) | self._left
            self._needs[key] = Counter(limit for limit, _ in limits)
        return self._needs[key]

    def _limits(self, path: str | None, tier: Tier | None) -> list[tuple[Limit, float]]:
        lines, parent = self._thresholds, (path or "").partition(SEPARATOR)[0]
        quotas = {path: lines.quota} | {
            p: lines.quotas[p] for p in (path, parent) if p and p in lines.quotas
        }
        limits: list[tuple[Limit, int | None]] = [(("quota", p), n) for p, n in quotas.items()]
        if tier and (aimed := next((p for p in (path, parent) if (p, tier) in self._gaps), None)):
            limits.append((("gap", aimed, tier), self._gaps[aimed, tier]))
        limits.append((("total",), lines.total))
        return [(limit, inf if most is None else most) for limit, most in limits]


def gaps_in(db: Session, project_id: int) -> dict[tuple[str, Tier], int]:
    """For every category that has a target."""
    aimed = (each.path for each in standing_categories(db, project_id) if each.target is not None)
    gaps = {
        (gap.path, gap.tier): gap.missing for gap in coverage_in(db, OPERATOR, project_id).gaps()
    }
    return {(path, tier): 0 for path in aimed for tier in TRIPLET_TIERS} | gaps
