"""Turning seeds, or the gaps in the coverage map, into what each generator is asked."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import cycle
from math import ceil

from sqlmodel import Session

from core.accounts.actor import OPERATOR
from core.errors import InvalidInput
from core.generation.prompts import Source
from core.generation.seeds import choose_seeds, source_of
from core.generation.strategies import Spreader, suits
from core.items.tiers import TRIPLET_TIERS
from core.phrases import count_of
from core.runs.request import ItemChoice
from core.taxonomy.categories import SEPARATOR, standing_categories
from core.taxonomy.coverage import coverage_in
from db.enums import Strategy, Tier

_QUESTIONS_PER_SCENARIO = 3
_SCENARIOS_PER_CALL = 10


@dataclass(frozen=True)
class Ask:
    """A brief that is not stored yet."""

    model: str
    strategy: Strategy
    source: Source
    wanted: int
    seed_revisions: tuple[int, ...] = ()
    category_id: int | None = None
    # For each scenario wanted, how many questions of each tier are to follow.
    shares: tuple[Mapping[str, int], ...] = ()

    @property
    def prompts(self) -> int:
        """How many candidates it should lead to."""
        if self.shares:
            return sum(sum(share.values()) for share in self.shares)
        return self.wanted * len(self.source.tiers)

    def following(self, scenarios: Sequence[str]) -> Iterator["Ask"]:
        for scenario, share in zip(scenarios, self.shares, strict=False):
            for tier, wanted in share.items():
                source = replace(self.source, tier=Tier(tier), scenario=scenario)
                yield Ask(self.model, Strategy.QUESTIONS, source, wanted, (), self.category_id)


@dataclass(frozen=True)
class Asks:
    asks: list[Ask]
    # Seed items, or categories.
    sources: int
    # Sentences on what was left out.
    notes: list[str]


def asks_from_seeds(
    db: Session,
    project_id: int,
    choice: ItemChoice,
    models: Sequence[str],
    strategies: Sequence[Strategy],
    variants: int,
    *,
    room: int,
) -> Asks:
    chosen, spreader = choose_seeds(db, project_id, choice), Spreader(models)
    sources = [(unit, source_of(unit)) for unit in chosen.units]
    fitting = [(u, s, [each for each in strategies if suits(each, s)]) for u, s in sources]
    varied = sum(len(unit) for unit, _, suited in fitting if suited)
    left_out = {
        "should_refuse controls are never seeds": chosen.controls,
        "a triplet is varied whole, and only part was chosen": chosen.of_split_triplets,
        "these strategies could change their tier or key": sum(map(len, chosen.units)) - varied,
    }
    notes = [f"{count_of(n, 'item')} left out: {why}." for why, n in left_out.items() if n]
    if not varied:
        narrowed = "" if choice == ItemChoice() else " among those chosen"
        advice = notes or ["Write and review some, or import them."]
        raise InvalidInput(
            " ".join([f"There is no accepted gold or imported item to vary{narrowed}.", *advice])
        )
    _check_room(varied * variants, room)
    asks = [
        Ask(model, strategy, source, wanted, tuple(seed.revision_id for seed in unit))
        for unit, source, suited in fitting
        if suited
        for (strategy, model), wanted in spreader.deal(source, suited, variants).items()
    ]
    return Asks(asks, varied, notes)


def asks_from_taxonomy(
    db: Session,
    project_id: int,
    choice: ItemChoice,
    models: Sequence[str],
    variants: int,
    *,
    room: int,
) -> Asks:
    missing = _missing(db, project_id, choice)
    if not missing:
        raise InvalidInput(
            "The coverage map has no gap to aim at. Give categories a target under Setup, "
            "or name a category that has none."
        )
    _check_room(variants * sum(sum(tiers.values()) for tiers in missing.values()), room)
    categories = {category.path: category for category in standing_categories(db, project_id)}
    turns, asks = cycle(models), []
    for path, tiers in missing.items():
        category = categories[path]
        source = Source(category=path, description=category.description)
        shares = _shares({tier: count * variants for tier, count in tiers.items()})
        size = min(_SCENARIOS_PER_CALL, ceil(len(shares) / len(models)))
        for start in range(0, len(shares), size):
            some = tuple(shares[start : start + size])
            asks.append(
                Ask(next(turns), Strategy.SCENARIOS, source, len(some), (), category.id, some)
            )
    return Asks(asks, len(missing), [])


def _missing(db: Session, project_id: int, choice: ItemChoice) -> dict[str, dict[Tier, int]]:
    """By path and tier. A category that is named, and has no target, lacks one in each tier."""
    tiers = [tier for tier in TRIPLET_TIERS if tier in (choice.tiers or TRIPLET_TIERS)]
    missing: defaultdict[str, dict[Tier, int]] = defaultdict(dict)
    for gap in coverage_in(db, OPERATOR, project_id).gaps():
        within = {gap.path, gap.path.partition(SEPARATOR)[0]}
        if gap.tier in tiers and (not choice.categories or within & set(choice.categories)):
            missing[gap.path][gap.tier] = gap.missing
    for category in standing_categories(db, project_id):
        aimed = any(path.partition(SEPARATOR)[0] == category.path for path in missing)
        if category.path in choice.categories and category.target is None and not aimed:
            missing[category.path] = dict.fromkeys(tiers, 1)
    return missing


def _shares(wanted: Mapping[Tier, int]) -> list[dict[str, int]]:
    scenarios = ceil(max(wanted.values()) / _QUESTIONS_PER_SCENARIO)
    return [
        {
            tier.value: share
            for tier, count in wanted.items()
            if (share := count // scenarios + (place < count % scenarios))
        }
        for place in range(scenarios)
    ]


def _check_room(wanted: int, room: int) -> None:
    if wanted > room:
        raise InvalidInput(
            f"That is {wanted:,} candidates, and the pool has room for {max(room, 0):,}. "
            "Ask for fewer variants, or use several pools."
        )
