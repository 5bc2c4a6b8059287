"""The responses and labels that a release would hold now."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from sqlalchemy import and_, case
from sqlalchemy.orm import aliased
from sqlmodel import Session, col, or_, select

from core.items.tiers import SENSITIVE_TIERS
from core.labeling.raters import raters_of
from core.names import pick
from core.projects import ProjectView
from core.releases.choice import ReleaseChoice
from core.releases.contents import Ids, among
from db.enums import ItemStatus, Outcome, Pinned, RaterKind, RemarkKind
from db.numbers import Packing, id_bound, joined, numbers_in, table_of_numbers
from db.queries import columns, unindexed
from db.tables import (
    CURRENT_REVISION,
    REMARK_STANDS,
    STANDING,
    Cell,
    Condition,
    Item,
    Label,
    Model,
    Rater,
    Remark,
    Response,
    Revision,
    Run,
    WithheldText,
)

# The note of a revision that an imported release had responses to, and not the prompt of.
WORDING_LEFT_OUT = "The release did not hold this wording."


@dataclass(frozen=True)
class ReleaseSelection:
    # `id`, `run`, `model`, `condition`, `item`, `sensitive` and `reworded`, by rising id.
    responses: pd.DataFrame
    # `id`, `response` and `rater`, by rising id.
    labels: pd.DataFrame
    # Those who gave the labels, and all that the lead let in.
    raters: list[Rater]
    chosen_raters: list[Rater]
    # That a label or a judgment is of one of them, for a query that has the response's cell.
    holds: Any

    @property
    def response_ids(self) -> Any:
        """As a query."""
        return select(Response.id).join(Cell).where(self.holds).correlate(None)


def select_rows(db: Session, project: ProjectView, choice: ReleaseChoice) -> ReleaseSelection:
    runs = dict(db.exec(select(Run.name, Run.id).where(Run.project_id == project.id)).all())
    raters = raters_of(db, project.id)
    rater_ids = _chosen({rater.name: rater.id for rater in raters}, choice.raters, "rater")
    run_ids = _chosen(runs, choice.runs, "run")
    revisions = _revisions(project.id)
    asked = revisions.with_only_columns(revisions.selected_columns.revision)
    # Led by the cells' indexes, SQLite pairs each with each response.
    holds = unindexed(Cell.run_id).in_(run_ids) & unindexed(Cell.revision_id).in_(asked)
    responses = _responses(db, project.id, run_ids, table_of_numbers(db, revisions, np.int64))
    labels = _labels(db, project.rubric_id, rater_ids, responses["id"].to_numpy())
    labelled = set(labels["rater"].unique().tolist())
    chosen = [rater for rater in raters if rater.id in rater_ids]
    return ReleaseSelection(
        responses, labels, [r for r in chosen if r.id in labelled], chosen, holds
    )


def pins_of(
    db: Session, project_id: int, selection: ReleaseSelection, choice: ReleaseChoice
) -> dict[Pinned, Ids]:
    responses, labels = selection.responses, selection.labels
    ids = responses["id"].to_numpy()
    guarded = ids[(responses["sensitive"] > 0) & (not choice.include_sensitive)]
    no_text = select(joined(Response.id)).where(Response.project_id == project_id)
    no_text = no_text.where(col(Response.text) == "")
    never_came = numbers_in(db.exec(no_text.join(WithheldText)).one())
    with_text = np.setdiff1d(guarded, numbers_in(db.exec(no_text).one()))
    people = [r.id for r in selection.raters if r.person_id or r.kind is RaterKind.HUMAN]
    kept_back = among(labels["response"].to_numpy(), guarded)
    kept_back |= labels["rater"].isin(people).to_numpy() & (not choice.include_notes)
    noted = np.setdiff1d(ids, guarded) if choice.include_notes else ids[:0]
    return {
        Pinned.RESPONSES: ids,
        Pinned.WITHHELD: np.union1d(with_text, never_came[among(never_came, ids)]),
        Pinned.REWORDED: ids[responses["reworded"] > 0],
        Pinned.LABELS: labels["id"].to_numpy(),
        Pinned.WITHHELD_RATIONALES: labels["id"].to_numpy()[kept_back],
        Pinned.NOTES: _notes_on(db, noted),
    }


def _chosen(known: dict[str, int], names: Sequence[str] | None, what: str) -> list[int]:
    return list(known.values()) if names is None else [pick(known, name, what) for name in names]


def _revisions(project_id: int) -> Any:
    """All of the accepted items', each against its item as that stands."""
    asked = aliased(Revision)
    sensitive = or_(col(asked.tier).in_(SENSITIVE_TIERS), col(Revision.tier).in_(SENSITIVE_TIERS))
    reworded = (col(asked.prompt) != Revision.prompt) | (
        col(asked.prompt).is_(None) & (col(asked.note) == WORDING_LEFT_OUT)
    )
    return (
        columns(
            revision=asked.id,
            item=Item.id,
            sensitive=case((sensitive, 1), else_=0),
            reworded=case((reworded, 1), else_=0),
        )
        .select_from(Item)
        .join(Revision, CURRENT_REVISION)
        .join(asked, col(asked.item_id) == Item.id)
        .where(Item.project_id == project_id, Item.status == ItemStatus.ACCEPTED)
        .correlate(None)
    )


def _responses(
    db: Session, project_id: int, run_ids: list[int], revisions: pd.DataFrame
) -> pd.DataFrame:
    # Joined here, since the database would read each long row of a response to do it.
    cells = _numbers(
        db,
        col(Cell.run_id).in_(run_ids),
        cell=(Cell.id, Cell),
        run=(Cell.run_id, Run),
        model=(Cell.model_id, Model),
        condition=(Cell.condition_id, Condition),
        revision=(Cell.revision_id, Revision),
    )
    answered = (col(Response.project_id) == project_id) & (Response.outcome != Outcome.FAILED)
    found = _numbers(db, answered, id=(Response.id, Response), cell=(Response.cell_id, Cell))
    found = found.merge(cells, on="cell").merge(revisions, on="revision")
    return found.drop(columns=["cell", "revision"]).sort_values("id", ignore_index=True)


def _labels(db: Session, rubric_id: int, rater_ids: list[int], response_ids: Ids) -> pd.DataFrame:
    found = _numbers(
        db,
        and_(col(Label.rater_id).in_(rater_ids), col(Label.rubric_id) == rubric_id, STANDING),
        id=(Label.id, Label),
        response=(Label.response_id, Response),
        rater=(Label.rater_id, Rater),
    )
    held = found[among(found["response"].to_numpy(), response_ids)]
    return held.sort_values("id", ignore_index=True)


def _numbers(db: Session, which: Any, **ids: tuple[Any, Any]) -> pd.DataFrame:
    """Each column comes with the table whose ids it holds."""
    packing = Packing(**{name: (key, id_bound(db, table)) for name, (key, table) in ids.items()})
    return pd.DataFrame(packing.unpack(db.exec(select(packing.aggregate).where(which)).one()))


def _notes_on(db: Session, response_ids: Ids) -> Ids:
    query = columns(id=Remark.id, response=Remark.response_id).order_by(Remark.id)
    found = table_of_numbers(
        db, query.where(Remark.kind == RemarkKind.NOTE, REMARK_STANDS), np.int64
    )
    return np.asarray(found["id"].to_numpy()[among(found["response"].to_numpy(), response_ids)])
