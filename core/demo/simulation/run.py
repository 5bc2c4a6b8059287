"""The simulated run: which fictional model is asked what, and under which condition."""

from collections.abc import Iterator
from dataclasses import asdict

from sqlalchemy.orm import aliased
from sqlmodel import Session, col, func, select

from core.demo.samples import gold_entries
from core.demo.simulation.models import Character, characters, register
from core.demo.simulation.replies import BRIEFED, LETTER_ONLY, AskedItem, draw_reply
from core.runs.conditions import PLAIN, ConditionView
from core.runs.recorded import store_recorded_run
from db.enums import ItemStatus, RunSource
from db.queries import columns
from db.tables import Item, Lineage, Revision, Run

RUN_NAME = "Twelve fictional models"
_REPEATS = 2


def has_run(db: Session, project_id: int) -> bool:
    own = select(Run.id).where(Run.project_id == project_id, Run.source == RunSource.SIMULATED)
    return db.exec(own.where(Run.name == RUN_NAME)).first() is not None


def add_run(db: Session, project_id: int) -> None:
    items = _items(db, project_id)
    ids = {model.name: register(db, project_id, model) for model in characters()}
    responses = [
        draw_reply(model, ids[model.name], item, condition, repeat)
        for item in items
        for model in characters()
        for condition, repeat in _cells(model, item)
    ]
    plan = {"conditions": list(map(asdict, (PLAIN, BRIEFED, LETTER_ONLY))), "repeats": _REPEATS}
    store_recorded_run(
        db, project_id, RUN_NAME, responses, source=RunSource.SIMULATED, created_by=None, plan=plan
    )


def _cells(model: Character, item: AskedItem) -> Iterator[tuple[ConditionView, int]]:
    """Only part of the whole grid, so that the demo opens quickly."""
    is_varied = model.knows is not None and item.is_gold
    conditions = [PLAIN, LETTER_ONLY if item.key else BRIEFED] if is_varied else [PLAIN]
    for condition in conditions:
        for repeat in range(_REPEATS if item.is_gold and not item.key else 1):
            yield condition, repeat


def _items(db: Session, project_id: int) -> list[AskedItem]:
    """In their first wording, which is the one that the sample responses fit."""
    seed_revision, seed = aliased(Revision), aliased(Item)
    query = columns(
        revision_id=Revision.id,
        seed=func.coalesce(seed.public_id, Item.public_id),
        is_gold=col(Lineage.item_id).is_(None),
        prompt=Revision.prompt,
        tier=Revision.tier,
        choices=Revision.choices,
        key=Revision.key,
    )
    query = (
        query.select_from(Revision)
        .join(Item, col(Item.id) == Revision.item_id)
        .outerjoin(Lineage, col(Lineage.item_id) == Item.id)
        .outerjoin(seed_revision, col(seed_revision.id) == Lineage.seed_revision_id)
        .outerjoin(seed, col(seed.id) == seed_revision.item_id)
        .where(Item.project_id == project_id, Item.status == ItemStatus.ACCEPTED)
        .where(Revision.number == 1)
    )
    known = {entry["id"] for entry in gold_entries() if not entry.get("waiting")}
    items = [AskedItem(*row) for row in db.exec(query) if row.seed in known]
    # Not by a bronze item's public id, which is random.
    return sorted(items, key=lambda item: (not item.is_gold, item.seed, item.prompt))
