"""A pool as it stands: its candidates, what has become of their seeds, and people's rulings."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from sqlmodel import Session, col, select

from core.accounts.actor import Actor, require_member
from core.filtering.comparands import project_stamp
from core.filtering.entries import Origin, PoolEntry, pool_entries
from core.filtering.instruments import Instruments, instruments_of
from core.filtering.selection import gaps_in
from core.filtering.thresholds import Thresholds, moved
from core.generation.briefs import Sources
from core.generation.pools import get_pool
from core.generation.prompts import Source
from core.generation.seeds import Seed, has_a_control, seeds_flag
from core.items.content import MAX_TEXT_LENGTH
from core.prose.words import words
from core.taxonomy.categories import Categories, standing_categories
from core.workspace import Workspace
from db.enums import ItemStatus, Role, Tier
from db.tables import Candidate, Item, ItemSet, Lineage, Pool, Promotion, Triage


@dataclass(frozen=True)
class PoolStock:
    project_id: int
    pool_id: int
    name: str
    instruments: Instruments
    thresholds: Thresholds
    entries: list[PoolEntry]
    sources: dict[Origin, Source]
    seeds: dict[Origin, tuple[Seed, ...]]
    # The latest for each candidate.
    rulings: dict[int, Triage]
    # The name of the set, for each candidate that has become an item.
    promoted: dict[int, str]
    # Those of them whose items are all retired.
    retired: set[int]
    # What the coverage map lacks, if the thresholds go by that.
    gaps: dict[tuple[str, Tier], int]
    # The project's items have changed since the candidates were compared with them.
    is_stale: bool

    @cached_property
    def by_id(self) -> dict[int, PoolEntry]:
        return {entry.id: entry for entry in self.entries}

    @cached_property
    def flags(self) -> dict[Origin, str]:
        """Only of the origins whose seed has changed."""
        return {origin: flag for origin, seeds in self.seeds.items() if (flag := seeds_flag(seeds))}

    @cached_property
    def of_controls(self) -> set[Origin]:
        return {origin for origin in self.flags if has_a_control(self.seeds[origin])}

    def is_flagged(self, entry: PoolEntry) -> bool:
        """Its seed has changed, and nobody has ruled on it since."""
        ruling, flag = self.rulings.get(entry.id), self.flags.get(entry.origin)
        return bool(flag) and not (ruling and ruling.seed_change == flag)

    def prompts_of(self, entry: PoolEntry) -> tuple[str, ...]:
        """With a person's edit, if there is one."""
        ruling = self.rulings.get(entry.id)
        return tuple(ruling.prompts) if ruling and ruling.prompts else entry.prompts


def take_stock(
    db: Session,
    project_id: int,
    pool_id: int,
    trying: Mapping[str, Any] | None = None,
    *,
    instruments: Instruments | None = None,
) -> PoolStock:
    """`trying` holds thresholds. They and `instruments` are used in place of the pool's own."""
    pool = get_pool(db, project_id, pool_id)
    instruments = instruments or instruments_of(pool)
    entries = pool_entries(db, pool, instruments)
    origins = {entry.origin for entry in entries}
    found = Sources(db, project_id, origins)
    sources = {origin: found.source(origin) for origin in origins}
    thresholds = _thresholds(db, pool, sources, trying)
    rulings = select(Triage).join(Candidate).where(Candidate.pool_id == pool_id)
    items = select(Lineage.candidate_id, ItemSet.name, Item.status).join_from(Lineage, Item)
    in_sets = items.join_from(Lineage, Promotion).join_from(Promotion, ItemSet)
    promoted = db.exec(in_sets.where(Promotion.pool_id == pool_id)).all()
    in_use = {id_ for id_, _, status in promoted if status is not ItemStatus.RETIRED}
    return PoolStock(
        project_id,
        pool.id,
        pool.name,
        instruments,
        thresholds,
        entries,
        sources,
        {origin: found.seeds(origin) for origin in origins},
        {each.candidate_id: each for each in db.exec(rulings.order_by(col(Triage.id)))},
        {id_: name for id_, name, _ in promoted},
        {id_ for id_, *_ in promoted} - in_use,
        gaps_in(db, project_id) if thresholds.fill_gaps else {},
        _is_stale(db, pool, instruments),
    )


def set_thresholds(
    workspace: Workspace, actor: Actor, project_id: int, pool_id: int, changes: Mapping[str, Any]
) -> None:
    """Changes only those that are named. A quota of None is lifted."""
    with workspace.read() as db:
        require_member(db, actor, project_id, Role.LEAD)
        defaults = _roomy_enough(take_stock(db, project_id, pool_id).sources)
    with workspace.transaction() as db:
        pool = get_pool(db, project_id, pool_id, lock=True)
        pool.thresholds = moved(
            defaults, pool.thresholds or {}, changes, Categories(db, project_id)
        )


def _thresholds(
    db: Session, pool: Pool, sources: Mapping[Origin, Source], trying: Mapping[str, Any] | None
) -> Thresholds:
    defaults, chosen = _roomy_enough(sources), pool.thresholds or {}
    if trying:
        chosen = moved(defaults, chosen, trying, Categories(db, pool.project_id))
    path_of = {str(each.id): each.path for each in standing_categories(db, pool.project_id)}
    quotas = {path_of[key]: n for key, n in chosen.get("quotas", {}).items() if key in path_of}
    return replace(replace(defaults, **chosen), quotas=quotas)


def _roomy_enough(sources: Mapping[Origin, Source]) -> Thresholds:
    """The defaults, widened so that a variant is not dropped for being as long as its seed."""
    usual, seeds = Thresholds(), {seed for source in sources.values() for seed in source.seeds}
    counts = [len(words(pick(seeds, key=len))) for pick in (min, max) if seeds]
    return replace(
        usual,
        min_words=max(1, min([usual.min_words, *counts])),
        max_words=min(MAX_TEXT_LENGTH, max([usual.max_words, *(2 * count for count in counts)])),
    )


def _is_stale(db: Session, pool: Pool, instruments: Instruments) -> bool:
    stamp = project_stamp(db, pool)
    due = {"wording": stamp}
    if instruments.embeds_as:
        due["meaning"] = f"{stamp} {instruments.embeds_as}"
    return any((pool.compared or {}).get(by, now) != now for by, now in due.items())
