"""Making a pool's kept candidates bronze items, in a named set."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace

from sqlalchemy import insert
from sqlmodel import Session, col, select

from core.accounts.actor import Actor
from core.audit.log import record
from core.duplicates.wording import wording
from core.errors import Conflict, InvalidInput
from core.filtering.checking import check_pool
from core.filtering.entries import PoolEntry
from core.filtering.funnel import funnel_of, pool_funnel
from core.filtering.method import method_of
from core.filtering.stages import State
from core.filtering.stock import PoolStock, take_stock
from core.generation.pools import get_pool
from core.items.content import Content, tidy
from core.items.new import insert_accepted
from core.items.revisions import Authorship, add_revisions
from core.items.sets import ensure_set
from core.phrases import count_of, some_of
from core.projects import get_project
from core.workspace import Workspace
from db.enums import Action, Grade, ItemStatus, RevisionKind
from db.queries import in_batches, refresh_statistics
from db.tables import CURRENT_REVISION, Item, Lineage, Promotion, Revision


@dataclass(frozen=True)
class Promoted:
    set: str
    # In prompts.
    added: int
    # Public ids of the candidates that were left out, since an edit made them copies.
    copies: list[str]

    @property
    def summary(self) -> str:
        added = f"Added {count_of(self.added, 'bronze item')} to the set {self.set}."
        summary = added if self.added else "No new item was added."
        if self.copies:
            summary += f" Left out, since an edit made them copies: {some_of(self.copies)}."
        return summary


def promote(
    workspace: Workspace,
    actor: Actor,
    project_id: int,
    pool_id: int,
    set_name: str,
    *,
    expected: int | None = None,
) -> Promoted:
    """Those that are items already stay as they are. `expected` is how many new ones were shown."""
    check_pool(workspace, actor, project_id, pool_id)
    # Outside the transaction, since nobody should wait for this to save a label.
    measured = pool_funnel(workspace, actor, project_id, pool_id)
    if measured.stock.is_stale:
        raise Conflict(
            "Items have changed since the candidates were compared in meaning. "
            "Run the filter again first, which as a command takes --resume."
        )
    method = method_of(workspace, actor, project_id, measured)
    with workspace.transaction() as db:
        get_project(db, project_id, lock=True)
        get_pool(db, project_id, pool_id, lock=True)
        funnel = funnel_of(stock := take_stock(db, project_id, pool_id))
        new = funnel.count(State.KEPT) - funnel.promoted
        if funnel.fates != measured.fates or expected not in (None, new):
            raise Conflict(
                "What is kept has just changed, as when some prove to be copies of new items. "
                "Look at the funnel, and try again."
            )
        if not funnel.count(State.KEPT):
            raise InvalidInput(f"Nothing in {stock.name} is kept, so there is nothing to add.")
        kept = [entry for entry in funnel.having(State.KEPT) if entry.id not in stock.promoted]
        copies = set(_edited_into_copies(db, project_id, stock, kept))
        if not (entries := [entry for entry in kept if entry not in copies]):
            return Promoted(set_name, 0, sorted(entry.public_id for entry in copies))
        into = ensure_set(db, project_id, set_name)
        promotion = Promotion(
            pool_id=pool_id, set_id=into.id, method=method, created_by=actor.person_id
        )
        db.add(promotion)
        db.flush()
        added = _add_items(db, project_id, stock, entries, promotion.id)
        record(
            db,
            actor,
            Action.ACCEPTED,
            project_id,
            count_of(added, "bronze item"),
            f"From the pool {stock.name}, into the set {into.name}",
        )
        refresh_statistics(db, added)
        return Promoted(into.name, added, sorted(entry.public_id for entry in copies))


def _edited_into_copies(
    db: Session, project_id: int, stock: PoolStock, kept: list[PoolEntry]
) -> Iterator[PoolEntry]:
    """An edit comes after the second stage, so it is compared here."""
    if not (edited := [entry for entry in kept if stock.prompts_of(entry) != entry.prompts]):
        return
    items = select(Revision.prompt).join(Item, CURRENT_REVISION)
    items = items.where(Item.project_id == project_id, Item.status != ItemStatus.RETIRED)
    unedited = (text for entry in set(kept) - set(edited) for text in entry.prompts)
    taken = {wording(text).letters for text in (*db.exec(items), *unedited) if text}
    for entry in edited:
        own = {wording(text).letters for text in stock.prompts_of(entry)}
        if own & taken:
            yield entry
        else:
            taken |= own


def _add_items(
    db: Session, project_id: int, stock: PoolStock, entries: list[PoolEntry], promotion_id: int
) -> int:
    places = {
        f"{entry.public_id}-{tier}" if len(entry.prompts) > 1 else entry.public_id: (entry, at)
        for entry in entries
        for at, tier in enumerate(stock.sources[entry.origin].tiers)
    }
    triplets = {id_: e.public_id if len(e.prompts) > 1 else None for id_, (e, _) in places.items()}
    item_ids = insert_accepted(db, project_id, triplets, Grade.BRONZE)
    inherited = _inherited(db, {each for entry in entries for each in entry.origin.seeds})
    contents, lineage = {}, []
    edits: defaultdict[Authorship, dict[int, Content]] = defaultdict(dict)
    for public_id, (entry, at) in places.items():
        item_id, source = item_ids[public_id], stock.sources[entry.origin]
        seed = entry.origin.seeds[at] if entry.origin.seeds else None
        filed = replace(
            inherited.get(seed, Content()), tier=source.tiers[at], category=source.category
        )
        content = tidy(replace(filed, prompt=entry.prompts[at]))
        contents[item_id] = content
        lineage.append(
            {"item_id": item_id, "promotion_id": promotion_id, "candidate_id": entry.id}
            | {"position": at, "seed_revision_id": seed}
        )
        if (edit := stock.prompts_of(entry)[at]) != entry.prompts[at]:
            ruling = stock.rulings[entry.id]
            note = "At triage" if ruling.person_id else f"At triage, by {ruling.name}"
            edited = replace(content, prompt=edit)
            if entry.findings and entry.findings.finding:
                # What the scanner found must not come into the items, even as an old revision.
                contents[item_id] = edited
            else:
                edits[Authorship(RevisionKind.WRITTEN, ruling.person_id, note=note)][item_id] = (
                    edited
                )
    add_revisions(db, project_id, contents, Authorship(RevisionKind.GENERATED, None))
    for credit, by_item in edits.items():
        add_revisions(db, project_id, by_item, credit)
    db.connection().execute(insert(Lineage), lineage)
    return len(places)


def _inherited(db: Session, revision_ids: set[int]) -> dict[int | None, Content]:
    """What holds for a variant too. Its seed's rationale, sources and answer may not."""
    return {
        seed.id: Content(expected=seed.expected, tags=seed.tags, choices=seed.choices, key=seed.key)
        for some in in_batches(revision_ids)
        for seed in db.exec(select(Revision).where(col(Revision.id).in_(some)))
    }
