"""Reading what a lens needs to know: the sample, what it covers, and what people passed over."""

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Integer, bindparam
from sqlmodel import Session, select

from core.agreement.coverage import count_drawable, coverage_of, of_model
from core.agreement.footing import Lens
from core.agreement.ratings import Ratings, ratings_by
from core.batches.sample import Sample
from core.labeling.raters import labelled_by_people, raters_of
from db.enums import RemarkKind
from db.tables import REMARK_STANDS, Remark, Response


def load_lens(
    db: Session,
    project_id: int,
    sample: Sample | None,
    *,
    insists: bool = False,
    model_id: int | None = None,
) -> Lens:
    passed_over = _passed_over(db, project_id, sample)
    if sample is None:
        unsampled = 0 if insists else count_drawable(db, project_id, model_id)
        return Lens(model_id=model_id, passed_over=passed_over, unsampled=unsampled)
    return Lens(
        sample,
        insists,
        model_id,
        passed_over,
        coverage_of(db, project_id, sample, model_id),
        None if model_id is None else of_model(db, project_id, sample, model_id),
    )


def skipped_ids(db: Session, project_id: int) -> NDArray[np.int64]:
    skips = select(Remark.response_id).join(Response).where(Response.project_id == project_id)
    return np.unique(
        np.fromiter(db.exec(skips.where(Remark.kind == RemarkKind.SKIP, REMARK_STANDS)), np.int64)
    )


def _passed_over(db: Session, project_id: int, sample: Sample | None) -> Ratings | None:
    ids = skipped_ids(db, project_id)
    if len(ids):
        labelled = db.exec(labelled_by_people(db, project_id)[1])
        ids = np.setdiff1d(ids, np.fromiter(labelled, np.int64))
    if sample:
        ids = np.union1d(ids, sample.passed_over)
    if not len(ids):
        return None
    # Written into the query, since there may be more than it can take as parameters.
    listed = bindparam("passed", ids.tolist(), Integer, expanding=True, literal_execute=True)
    return ratings_by(db, project_id, raters_of(db, project_id), compared=listed)
