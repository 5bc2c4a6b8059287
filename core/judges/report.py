"""How far a judge has come, and the evidence on whether to believe it."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from sqlmodel import Session, and_, col, false, func, or_, select

from core.accounts.actor import Actor, require_member
from core.agreement.lenses import load_lens
from core.agreement.pairs import Pair
from core.batches.sample import load_sample
from core.jobs.control import JobView, job_view
from core.judges.first_stage_audit import FirstStageAudit, audit_of
from core.judges.kinship import Kinship, kinship_of
from core.judges.people import against_people, people_ratings
from core.judges.scope import rater_among, unjudged_by
from core.judges.stages import CALLING_METHODS
from core.judges.starting import calling_judges, latest_job, unfinished_budget
from core.judges.ties import ties_of, unsettled_ties
from core.judges.versions import JudgeView, judges_of, named_judge
from core.labeling.labels import STANDING_AS_INDEXED
from core.labeling.raters import raters_of
from core.projects import get_project
from core.rubrics.rubric import Rubric
from core.runs.with_text import count_with_text
from core.workspace import Workspace
from db.enums import JudgeMethod, JudgmentStatus, Role
from db.queries import count_rows
from db.tables import STANDING, Judgment, Label, Rater, Response, WithheldText


@dataclass(frozen=True)
class JudgeProgress:
    """Over all of the project's responses that have text."""

    # In the rubric's order.
    labels: dict[str, int]
    # Its abstentions. Neither is ever a label.
    refused: int
    unreadable: int
    ties: int
    # Those whose call failed are among them.
    unjudged: int
    failed: int
    # Its latest.
    job: JobView | None
    # Why the job stopped or waits, or else why its latest call failed.
    problem: str | None
    # US dollars, with a council's members. None where a model has no price, or none is called.
    cost: float | None
    # That of a job that has not reached its end, which a resume keeps.
    cap: float | None

    @property
    def labelled(self) -> int:
        return sum(self.labels.values())

    @property
    def abstained(self) -> int:
        return self.refused + self.unreadable

    @property
    def judged(self) -> int:
        return self.labelled + self.abstained + self.ties

    @property
    def is_moving(self) -> bool:
        return bool(self.job and self.job.is_moving)


@dataclass(frozen=True)
class JudgeReport:
    judge: JudgeView
    progress: JudgeProgress
    # Against the consensus. None while nobody has checked it.
    agreement: Pair | None
    reason_codes: dict[str, int]
    # What the provider said had answered.
    model_versions: list[str]
    # Only for a two-stage judge.
    audit: FirstStageAudit | None
    # How many of a council's ties two people agree on by now, or one has adjudicated.
    ties_settled: int
    kinship: Kinship


def judge_progress(workspace: Workspace, actor: Actor, project_id: int, name: str) -> JudgeProgress:
    with workspace.read() as db:
        require_member(db, actor, project_id, Role.LEAD)
        judge = named_judge(db, project_id, name)
        return _progress(workspace, db, project_id, judge, count_with_text(db, project_id))


def judge_report(workspace: Workspace, actor: Actor, project_id: int, name: str) -> JudgeReport:
    with workspace.read() as db:
        require_member(db, actor, project_id, Role.LEAD)
        return next(_reports(workspace, db, project_id, [named_judge(db, project_id, name)]))


def judge_reports(workspace: Workspace, actor: Actor, project_id: int) -> list[JudgeReport]:
    """Of every version, the oldest first."""
    with workspace.read() as db:
        require_member(db, actor, project_id, Role.LEAD)
        return list(_reports(workspace, db, project_id, judges_of(db, project_id)))


def _reports(
    workspace: Workspace, db: Session, project_id: int, judges: list[JudgeView]
) -> Iterator[JudgeReport]:
    total, ratings = count_with_text(db, project_id), people_ratings(db, project_id, judges)
    rubric, raters = ratings.rubric, raters_of(db, project_id)
    lens = load_lens(db, project_id, load_sample(db, project_id))
    for judge in judges:
        yield JudgeReport(
            judge,
            _progress(workspace, db, project_id, judge, total),
            agreement=against_people(ratings, judge, lens),
            reason_codes=_reason_codes(db, judge, rubric),
            model_versions=_model_versions(db, judge),
            audit=audit_of(db, judge, rubric) if judge.method is JudgeMethod.TWO_STAGE else None,
            ties_settled=_count_settled(db, judge, raters),
            kinship=kinship_of(db, project_id, judge),
        )


def _count_settled(db: Session, judge: JudgeView, raters: list[Rater]) -> int:
    if judge.method is not JudgeMethod.COUNCIL:
        return 0
    tied, unsettled = (
        count_rows(db, query) for query in (ties_of([judge.id]), unsettled_ties([judge.id], raters))
    )
    return tied - unsettled


def _reason_codes(db: Session, judge: JudgeView, rubric: Rubric) -> dict[str, int]:
    if judge.method not in (*CALLING_METHODS, JudgeMethod.COUNCIL):
        return {}
    codes = _count_by(db, judge, Label.reason_code)
    # A council of imported columns can agree on a code that the rubric does not have.
    order = (*rubric.reason_codes, *sorted(filter(None, codes)))
    return {code: codes[code] for code in order if code in codes}


def _count_by(db: Session, judge: JudgeView, field: Any) -> Counter[str]:
    """Its labels. They are grouped as the index has them, so that nothing is sorted."""
    own = select(field, func.count()).where(Label.rater_id == judge.id, STANDING_AS_INDEXED)
    in_order = own.group_by(col(Label.rubric_id), col(Label.value), col(Label.reason_code))
    counts: Counter[str] = Counter()
    for name, count in db.exec(in_order):
        counts[name] += count
    return counts


def _model_versions(db: Session, judge: JudgeView) -> list[str]:
    versions = select(Judgment.model_version).where(Judgment.rater_id == judge.id)
    return sorted(filter(None, db.exec(versions.distinct())))


def _progress(
    workspace: Workspace, db: Session, project_id: int, judge: JudgeView, total: int
) -> JudgeProgress:
    labels = _count_by(db, judge, Label.value)
    counted = select(Judgment.status, func.count()).where(Judgment.rater_id == judge.id)
    unlabelled = Counter(dict(db.exec(counted.group_by(col(Judgment.status))).all()))
    calling = calling_judges(db, project_id, judge)
    failed, last_error = _failures(db, calling)
    job, budget = latest_job(db, judge), unfinished_budget(db, judge)
    view = job_view(workspace, job) if job else None
    progress = JudgeProgress(
        {name: labels.get(name, 0) for name in get_project(db, project_id).rubric.label_names},
        refused=unlabelled[JudgmentStatus.REFUSED],
        unreadable=unlabelled[JudgmentStatus.UNREADABLE],
        ties=unlabelled[JudgmentStatus.TIE],
        unjudged=total,
        failed=failed,
        job=view,
        problem=(job.problem if job else None) or (None if view and view.is_moving else last_error),
        cost=_cost(db, calling),
        cap=budget.cap if budget else None,
    )
    # `total` lacks those that came with its label and without their text.
    withheld = select(Label.id).where(col(Label.response_id).in_(select(WithheldText.response_id)))
    total += count_rows(db, withheld.where(rater_among(Label.rater_id, [judge.id]), STANDING))
    return replace(progress, unjudged=total - progress.judged)


def _failures(db: Session, calling: list[JudgeView]) -> tuple[int, str | None]:
    """How many responses wait for a call that failed, and the latest error."""
    still_open = (and_(Judgment.rater_id == each.id, unjudged_by(each.id)) for each in calling)
    counted = (
        select(func.count(col(Judgment.response_id).distinct()), func.max(Judgment.id))
        .select_from(Judgment)
        .join(Response)
        .where(Judgment.status == JudgmentStatus.FAILED, or_(false(), *still_open))
    )
    failed, latest = db.exec(counted).one()
    return failed, db.get_one(Judgment, latest).note if failed else None


def _cost(db: Session, calling: list[JudgeView]) -> float | None:
    own = col(Judgment.rater_id).in_([judge.id for judge in calling])
    sums = select(func.count(), func.count(col(Judgment.cost)), func.sum(Judgment.cost)).where(own)
    calls, priced, total = db.exec(sums).one()
    return (total or 0.0) if calling and calls == priced else None
