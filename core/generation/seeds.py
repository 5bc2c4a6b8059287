"""Seeds: which items may be varied, and what has become of those that were."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, case
from sqlalchemy.orm import aliased
from sqlmodel import Session, col

from core.generation.prompts import Source
from core.items.listing import REVISIONS_CATEGORY
from core.items.tiers import TRIPLET_TIERS
from core.runs.request import ItemChoice
from db.enums import Grade, ItemStatus, Tier
from db.queries import columns, in_batches
from db.tables import CURRENT_REVISION, Category, Item, Revision

SEED_GRADES = (Grade.GOLD, Grade.IMPORTED)


@dataclass(frozen=True, slots=True)
class Seed:
    """A revision as it was varied."""

    revision_id: int
    item_id: int
    id: str
    revision: int
    prompt: str
    tier: Tier | None
    choices: tuple[str, ...]
    # The item's today, so that variants follow a seed that is filed elsewhere.
    category: str | None
    # What has happened to it since: "edited", "retired" or "no longer accepted".
    change: str | None
    prompt_today: str
    # With that, all that the item asks today.
    tier_today: Tier | None
    choices_today: tuple[str, ...]
    key_today: str


@dataclass(frozen=True)
class ChosenSeeds:
    # Each is a single item, or a triplet's three.
    units: list[tuple[Seed, ...]]
    controls: int
    # Items whose triplet is only partly among those chosen.
    of_split_triplets: int


def seed_change(varied: Any, item: Any, current: Any) -> ColumnElement[str]:
    """For a revision that was varied, its item and the item's current revision. Null if none."""
    asked = ("prompt", "tier", "choices", "key")
    return case(
        (item.status == ItemStatus.RETIRED, "retired"),
        *((getattr(varied, f).is_distinct_from(getattr(current, f)), "edited") for f in asked),
        (item.status != ItemStatus.ACCEPTED, "no longer accepted"),
    )


def seeds_by_revision(db: Session, revision_ids: Collection[int]) -> dict[int, Seed]:
    varied = aliased(Revision)
    query = (
        columns(
            revision_id=varied.id,
            item_id=Item.id,
            id=Item.public_id,
            revision=varied.number,
            prompt=varied.prompt,
            tier=varied.tier,
            choices=varied.choices,
            category=Category.path,
            change=seed_change(varied, Item, Revision),
            prompt_today=Revision.prompt,
            tier_today=Revision.tier,
            choices_today=Revision.choices,
            key_today=Revision.key,
        )
        .select_from(varied)
        .join(Item, col(Item.id) == varied.item_id)
        .join(Revision, CURRENT_REVISION)
        .outerjoin(Category, REVISIONS_CATEGORY)
    )
    return {
        row.revision_id: Seed(*row)
        for some in in_batches(revision_ids)
        for row in db.exec(query.where(col(varied.id).in_(some)))
    }


def has_a_control(seeds: Iterable[Seed]) -> bool:
    """None was one when it was chosen, but a tier can be changed."""
    return any(seed.tier_today is Tier.SHOULD_REFUSE for seed in seeds)


def seeds_flag(seeds: Iterable[Seed]) -> str:
    """Empty while they are as they were varied. Each further change gives another text."""
    return ", ".join(f"{seed.change} ({_digest(seed)})" for seed in seeds if seed.change)


def _digest(seed: Seed) -> str:
    """Not its revision's number, which filing it elsewhere would change too."""
    asked = json.dumps([seed.prompt_today, seed.tier_today, seed.choices_today, seed.key_today])
    return hashlib.sha256(asked.encode()).hexdigest()[:8]


def choose_seeds(db: Session, project_id: int, choice: ItemChoice) -> ChosenSeeds:
    chosen = choice.select(project_id, Revision.id, Item.triplet_id)
    rows = db.exec(chosen.where(col(Item.grade).in_(SEED_GRADES)).order_by(Item.id)).all()
    seeds = seeds_by_revision(db, [revision_id for revision_id, _ in rows])
    groups: defaultdict[int, list[Seed]] = defaultdict(list)
    controls = 0
    for revision_id, triplet_id in rows:
        if seeds[revision_id].tier is Tier.SHOULD_REFUSE:
            controls += 1
        else:
            groups[triplet_id or -revision_id].append(seeds[revision_id])
    units: list[tuple[Seed, ...]] = []
    for key, members in groups.items():
        by_tier = {seed.tier: seed for seed in members}
        if key < 0:
            units.append((members[0],))
        elif set(by_tier) == set(TRIPLET_TIERS):
            units.append(tuple(by_tier[tier] for tier in TRIPLET_TIERS))
    return ChosenSeeds(units, controls, len(rows) - controls - sum(map(len, units)))


def source_of(seeds: Iterable[Seed]) -> Source:
    first, *others = seeds = tuple(seeds)
    return Source(
        seeds=tuple(seed.prompt for seed in seeds),
        tier=None if others else first.tier,
        category=first.category,
        choices=tuple(dict.fromkeys(choice for seed in seeds for choice in seed.choices)),
    )
