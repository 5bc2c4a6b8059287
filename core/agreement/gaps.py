"""What a figure leaves out, how far that could move it, and how many more labels it needs."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from sqlmodel import Session, col, select

from core.agreement.coverage import count_drawable_items
from core.agreement.lenses import skipped_ids
from core.agreement.pairs import Pair
from core.agreement.study import Study
from core.agreement.subjects import subjects_of
from core.errors import InvalidInput
from core.stats.estimate import Undefined
from core.stats.planning import items_needed
from db.enums import JudgmentStatus
from db.tables import Judgment

Ids = NDArray[np.int64]

_NO_LABEL = (JudgmentStatus.REFUSED, JudgmentStatus.UNREADABLE, JudgmentStatus.TIE)


@dataclass(frozen=True)
class Gaps:
    ties: int
    # Responses that somebody skipped, whether or not another has labelled them since.
    skipped: int
    # Labelled by the judge, and left with no label by people through skips or opt-outs.
    passed_over: int
    # By judge: responses of the whole project on which it abstained, or its council tied.
    abstained: dict[str, int]
    # Percent agreement if the ties and those passed over all went against the rater, or for it.
    bounds: tuple[float, float] | None


@dataclass(frozen=True)
class LabelsNeeded:
    width: float
    # Responses with both labels: now, and needed in all.
    n: int
    needed: int | Undefined
    # The prompts that the `n` answer, and all that have a response to label.
    items: int
    drawable_items: int

    @property
    def items_needed(self) -> int | None:
        """The plan counts on new prompts, each with as many labelled responses as now."""
        if isinstance(self.needed, Undefined):
            return None
        return -(-self.items * self.needed // self.n)

    @property
    def more(self) -> int | None:
        return None if isinstance(self.needed, Undefined) else max(0, self.needed - self.n)


def plan_for(study: Study, pair: Pair, width: float) -> LabelsNeeded:
    if not 0 < width <= 2:
        raise InvalidInput(
            "The width is an interval's upper limit minus its lower. "
            "Give a number above 0 and up to 2, such as 0.1."
        )
    table = pair.on()
    with study.workspace.read() as db:
        drawable = count_drawable_items(db, study.project_id, study.lens.model_id)
    needed = items_needed(table.codes, width, **table.design)
    return LabelsNeeded(width, pair.n, needed, pair.items, max(drawable, pair.items))


def gaps_of(study: Study, pair: Pair) -> Gaps:
    sample, left = study.lens.sample, pair.unsettled
    with study.workspace.read() as db:
        skipped = skipped_ids(db, study.project_id)
        if sample and pair.footing.is_sample:
            skipped = np.intersect1d(skipped, sample.drawn)
        return Gaps(
            ties=left.ties if left else 0,
            skipped=len(_in_view(db, study, skipped)),
            passed_over=left.passed_over if left else 0,
            abstained=_abstentions(db, study, pair),
            bounds=left.bounds if left else None,
        )


def _abstentions(db: Session, study: Study, pair: Pair) -> dict[str, int]:
    unlabelled = select(Judgment.response_id).where(col(Judgment.status).in_(_NO_LABEL))
    counts = {}
    for rater in study.stored:
        if rater.method and rater.name in (pair.a.name, pair.b.name):
            ids = np.fromiter(db.exec(unlabelled.where(Judgment.rater_id == rater.id)), np.int64)
            counts[rater.name] = len(_in_view(db, study, ids))
    return counts


def _in_view(db: Session, study: Study, ids: Ids) -> Ids:
    if study.lens.model_id is None:
        return ids
    return ids.compress(subjects_of(db, study.project_id, ids).model_ids == study.lens.model_id)
