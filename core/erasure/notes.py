"""What a lead should know of an erasure: what else it changes, and where to look by eye."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from sqlmodel import Session, col, select

from core.erasure.aftermath import Aftermath
from core.erasure.bearing import Bearing, rows_among
from core.erasure.search import Search
from core.items.submissions import with_siblings
from core.phrases import count_of, some_of
from db.tables import Brief, Candidate, Item, Label, Lineage, Provenance, Response, Revision

_MOST_IDS = 12


@dataclass(frozen=True)
class Note:
    project_id: int | None
    text: str


def items_holding(db: Session, found: Search) -> list[Note]:
    """For the preview alone: an import can make an item's id from a hash of its prompt."""
    own = select(Item.project_id, Item.public_id).join(Revision).order_by(col(Item.id))
    rows = rows_among(db, own, Revision.id, found.ids("revisions"))
    return list(_listed("Items that hold it", dict.fromkeys(rows)))


def notes_on(db: Session, found: Search, bearing: Bearing, aftermath: Aftermath) -> Iterator[Note]:
    items = select(Item.project_id, Item.public_id)
    responses = select(Response.project_id, Response.public_id)
    holding = set(rows_among(db, select(Revision.item_id), Revision.id, found.ids("revisions")))
    asking = set(rows_among(db, select(Revision.item_id), Revision.id, bearing.asking))
    explained = responses.join(Label).where(col(Label.rationale) != "").distinct()
    retiring = (id_ for id_, _ in rows_among(db, items, Item.id, aftermath.retiring))
    for project_id, count in Counter(retiring).items():
        retires = count_of(count, "item")
        yield Note(project_id, f"It retires {retires}, since nothing is left of a prompt.")
    lists = {
        "Learned judges to train again, whose labels stand": (
            (judge.project_id, judge.name) for judge in aftermath.unlearning
        ),
        "Items that may say it in other words, as variants, seeds or the rest of a triplet": (
            rows_among(db, items, Item.id, sorted(_kin(db, asking) - holding))
        ),
        "Candidates varied from it, which may say it in other words": _candidates(db, asking),
        "Responses to it, which may say it in other words": rows_among(
            db, responses, Response.id, bearing.answers
        ),
        "Responses whose labels' rationales may say it in other words": rows_among(
            db, explained, Response.id, found.ids("responses", "text")
        ),
    }
    for title, rows in lists.items():
        yield from _listed(title, rows)
    if found.names_in_use:
        yield Note(
            None,
            "It stays in the name of an account, by which someone signs in. "
            "Deactivate the account and erase it again.",
        )


def _listed(title: str, rows: Iterable[tuple[int, str]]) -> Iterator[Note]:
    by_project = defaultdict(list)
    for project_id, name in rows:
        by_project[project_id].append(name)
    for project_id, names in by_project.items():
        yield Note(project_id, f"{title}: {some_of(names, _MOST_IDS)}.")


def _kin(db: Session, item_ids: set[int]) -> set[int]:
    varied = select(Lineage.item_id).join(Revision)
    seeds = set(rows_among(db, select(Revision.item_id).join(Lineage), Lineage.item_id, item_ids))
    kin = {*seeds, *rows_among(db, varied, Revision.item_id, item_ids | seeds)}
    # A release names a variant's seed by its public id.
    own = set(rows_among(db, select(Item.project_id, Item.public_id), Item.id, item_ids))
    imported = select(Item.id, Item.project_id, Provenance.seed_id).join(Provenance)
    imported = imported.where(col(Provenance.seed_id).is_not(None))
    kin |= {id_ for id_, *seed in (db.exec(imported) if own else ()) if tuple(seed) in own}
    return kin | set(with_siblings(db, item_ids))


def _candidates(db: Session, item_ids: set[int]) -> Iterator[tuple[int, str]]:
    revisions = select(Revision.id, Item.project_id).join(Item)
    project_of = dict(rows_among(db, revisions, Item.id, item_ids))
    briefs = {
        id_: project_of[seed]
        for id_, seeds in (db.exec(select(Brief.id, Brief.seeds)) if item_ids else ())
        for seed in seeds
        if seed in project_of
    }
    candidates = select(Candidate.brief_id, Candidate.public_id)
    for brief_id, public_id in rows_among(db, candidates, Candidate.brief_id, briefs):
        yield briefs[brief_id], public_id
