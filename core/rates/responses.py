"""The response that counts for each cell of a project, as one table."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sqlalchemy import case
from sqlmodel import Session, col, select

from core.items.families import families_of
from core.rates.counting import Counting, counting
from core.runs.with_text import without_text
from core.runs.withheld import IS_WITHHELD
from db.enums import Outcome, Tier
from db.numbers import Packing, id_bound, joined, numbers_in
from db.tables import Cell, Condition, Item, Model, Response, Revision, Run

Columns = dict[str, NDArray[Any]]

COUNTINGS, OUTCOMES = list(Counting), list(Outcome)
# A revision's tier as its place in Tier, or -1.
TIER_PLACE = case(*((col(Revision.tier) == tier, n) for n, tier in enumerate(Tier)), else_=-1)
# By the outcome's place, and then without text and with it.
_COUNTING_OF = np.array(
    [[COUNTINGS.index(counting(each, has_text=has)) for has in (False, True)] for each in Outcome],
    np.int8,
)


def counted_responses(db: Session, project_id: int) -> pd.DataFrame:
    """Indexed by the response's id, in rising order.

    `counting` is a category. `run`, `model`, `condition` and `revision` are ids, `family` is as
    `families_of` gives it, `tier` is TIER_PLACE, `outcome` is a place in Outcome, and `correct` is
    1, 0 or -1 for no key. Of a cell's failed attempts the last is kept, and only if no other
    succeeded.
    """
    return responses_and_open_cells(standing_responses(db, project_id), cells_of(db, project_id))[0]


def responses_and_open_cells(
    responses: Columns, cells: Columns
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """`counted_responses`, and the cells that have not been called yet.

    The two may be read at different moments: a response whose cell is missing is passed over.
    """
    places = places_in(cells["id"], responses["cell"])
    if (places < 0).any():
        responses = {name: values[places >= 0] for name, values in responses.items()}
        places = places[places >= 0]
    is_open = np.ones(len(cells["id"]), bool)
    is_open[places] = False
    of_cells = {name: values for name, values in cells.items() if name != "id"}
    open_cells = pd.DataFrame({name: values[is_open] for name, values in of_cells.items()})
    columns: dict[str, Any] = {name: responses[name] for name in ("outcome", "correct")}
    columns |= {name: values[places] for name, values in of_cells.items()}
    columns["counting"] = pd.Categorical.from_codes(responses["counting"], pd.Index(COUNTINGS))
    return pd.DataFrame(columns, pd.Index(responses["id"], name="id"), copy=False), open_cells


def standing_responses(db: Session, project_id: int) -> Columns:
    responses = _standing(_attempts(db, project_id))
    blank = select(joined(Response.id)).where(*without_text(project_id), ~IS_WITHHELD)
    has_text = ~np.isin(responses["id"], numbers_in(db.exec(blank).one()))
    return responses | {"counting": _COUNTING_OF[responses["outcome"], has_text.astype(np.int8)]}


def cells_of(db: Session, project_id: int) -> Columns:
    """Each with what its revision is of."""
    cells, revisions = _cells(db, project_id), _revisions(db, project_id)
    places = places_in(revisions.pop("id"), cells["revision"])
    cells = {name: values.astype(np.int32) for name, values in cells.items()}
    return cells | {name: values[places] for name, values in revisions.items()}


def places_in(ids: NDArray[np.int64], wanted: NDArray[np.int64]) -> NDArray[np.int64]:
    """Where each wanted id is among `ids`, which are in any order, or -1."""
    # One more entry at each end stands for all that lie beyond it.
    before = max(0, ids.min() - 1) if len(ids) else 0
    places = np.full(ids.max(initial=0) - before + 2, -1)
    places[ids - before] = np.arange(len(ids))
    return places.take(wanted - before if before else wanted, mode="clip")


def any_has_text(db: Session, project_id: int) -> bool:
    """Without one, there is nothing to draw a batch from."""
    with_text = select(Response.id).where(Response.project_id == project_id, Response.text != "")
    return db.exec(with_text.limit(1)).first() is not None


def _cells(db: Session, project_id: int) -> Columns:
    packing = Packing(
        id=(Cell.id, id_bound(db, Cell)),
        run=(Cell.run_id, id_bound(db, Run)),
        revision=(Cell.revision_id, id_bound(db, Revision)),
        model=(Cell.model_id, id_bound(db, Model)),
        condition=(Cell.condition_id, id_bound(db, Condition)),
    )
    runs = select(Run.id).where(Run.project_id == project_id)
    own = select(packing.aggregate).where(col(Cell.run_id).in_(runs))
    return packing.unpack(db.exec(own).one())


def _attempts(db: Session, project_id: int) -> Columns:
    packing = Packing(
        id=(Response.id, id_bound(db, Response)), cell=(Response.cell_id, id_bound(db, Cell))
    )
    kinds = (col(Response.outcome), col(Response.correct))
    own = select(*kinds, packing.aggregate).where(Response.project_id == project_id)
    parts = []
    for outcome, correct, text in db.exec(own.group_by(*kinds)).all() or [(OUTCOMES[0], None, "")]:
        part = packing.unpack(text)
        shared = {"outcome": OUTCOMES.index(outcome), "correct": -1 if correct is None else correct}
        parts.append(
            part | {name: np.full(len(part["id"]), n, np.int8) for name, n in shared.items()}
        )
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}


def _standing(attempts: Columns) -> Columns:
    order = np.argsort(attempts["id"], kind="stable")
    failed = attempts["outcome"][order] == OUTCOMES.index(Outcome.FAILED)
    if failed.any():
        cells = attempts["cell"][order]
        superseded = pd.Series(cells[failed]).duplicated(keep="last").to_numpy()
        superseded = superseded | np.isin(cells[failed], cells[~failed])
        order = np.delete(order, np.flatnonzero(failed)[superseded])
    return {name: values[order] for name, values in attempts.items()}


def _revisions(db: Session, project_id: int) -> Columns:
    own = select(joined(Revision.id, Revision.item_id, TIER_PLACE)).select_from(Revision).join(Item)
    text = db.exec(own.where(Item.project_id == project_id)).one()
    ids, items, tiers = numbers_in(text).reshape(-1, 3).T
    family = families_of(db, project_id, items)
    return {"id": ids, "tier": tiers.astype(np.int8), "family": family.astype(np.int32)}
