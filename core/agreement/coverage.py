"""How much of a project its random batches speak for."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sqlmodel import Session, col, func, select

from core.batches.frame import LABEL_DECIDES
from core.batches.sample import Sample
from core.runs.with_text import ids_that_had_text
from core.runs.withheld import IS_WITHHELD
from db.queries import in_batches
from db.tables import Batch, Cell, Response, Revision, Run


@dataclass(frozen=True)
class FrameNarrowing:
    """What a batch was drawn from. What is empty narrows nothing."""

    batch: str
    run: str | None
    models: tuple[str, ...]
    tiers: tuple[str, ...]


@dataclass(frozen=True)
class SampleCoverage:
    # How many responses a batch could be drawn from today.
    drawable: int
    narrowed: tuple[FrameNarrowing, ...]
    # Whether any of them came after a draw.
    later: bool


def coverage_of(
    db: Session, project_id: int, sample: Sample, model_id: int | None
) -> SampleCoverage:
    own = select(Batch).where(Batch.project_id == project_id, col(Batch.name).in_(sample.batches))
    batches = db.exec(own.order_by(col(Batch.id))).all()
    drawable = ids_that_had_text(db, project_id, LABEL_DECIDES, model_id)
    later = _any_came_after(db, drawable[~np.isin(drawable, sample.first_frame)], batches[0])
    plans = (
        FrameNarrowing(b.name, b.plan["run"], tuple(b.plan["models"]), tuple(b.plan["tiers"]))
        for b in batches
    )
    return SampleCoverage(
        len(drawable), tuple(p for p in plans if p.run or p.models or p.tiers), later
    )


def _any_came_after(db: Session, ids: NDArray[np.int64], batch: Batch) -> bool:
    """The newest are asked first, since one that came later is most likely among them."""
    after = select(Response.id).where(col(Response.created_at) > batch.created_at).limit(1)
    return any(
        db.exec(after.where(col(Response.id).in_(some))).first()
        for some in in_batches(np.sort(ids)[::-1].tolist())
    )


def of_model(db: Session, project_id: int, sample: Sample, model_id: int) -> NDArray[np.bool_]:
    """For each of the sample's frame."""
    return np.isin(sample.frame, ids_that_had_text(db, project_id, LABEL_DECIDES, model_id))


def count_drawable(db: Session, project_id: int, model_id: int | None) -> int:
    return len(ids_that_had_text(db, project_id, LABEL_DECIDES, model_id))


def count_drawable_items(db: Session, project_id: int, model_id: int | None) -> int:
    items = select(func.count(col(Revision.item_id).distinct()))
    return int(db.exec(_drawable(items, project_id, model_id).join(Revision)).one())


def can_draw(db: Session, project_id: int) -> bool:
    readable = _drawable(select(Response.id), project_id, None).where(Response.text != "")
    return db.exec(readable.limit(1)).first() is not None


def _drawable(query: Any, project_id: int, model_id: int | None) -> Any:
    # By run, since the project's own index leads to the rows in no order, which is far slower.
    runs = select(Run.id).where(Run.project_id == project_id)
    query = query.select_from(Response).join(Cell).where(col(Cell.run_id).in_(runs))
    # The batches of an imported release were drawn before any text was withheld.
    had_text = (col(Response.text) != "") | IS_WITHHELD
    query = query.where(had_text, col(Response.outcome).in_(LABEL_DECIDES))
    return query if model_id is None else query.where(Cell.model_id == model_id)
