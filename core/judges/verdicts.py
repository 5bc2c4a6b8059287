"""A judge's verdicts, one response at a time, with what it was asked and what it replied."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from sqlalchemy.orm import aliased
from sqlmodel import Session, and_, col, select

from core.accounts.actor import Actor, require_member
from core.judges.people import consensus_labels
from core.judges.scope import rater_among
from core.judges.versions import JudgeView, named_judge
from core.labeling.labels import STANDING_AS_INDEXED
from core.labeling.raters import labelled_by_people
from core.projects import get_project
from core.runs.responses import join_subjects, parsed_body
from core.runs.withheld import IS_WITHHELD
from core.workspace import Workspace
from db.enums import JudgmentStatus, Role
from db.numbers import joined, numbers_in, union_of
from db.queries import columns
from db.tables import STANDING, Judgment, Label, Model, Response, Revision


class Showing(StrEnum):
    ALL = "all"
    DISAGREES = "disagrees with people"
    ABSTAINED = "abstained"
    TIES = "ties"
    MISSED = "missed by the markers"
    FAILED = "failed"


@dataclass(frozen=True)
class VerdictView:
    response: str
    model: str
    prompt: str | None
    text: str
    withheld: bool
    label: str | None
    reason_code: str | None
    answers: dict[str, str] | None
    # An LLM's rationale, the words that a marker matched, or a council's votes.
    rationale: str | None
    probabilities: dict[str, float] | None
    # None where no model was asked and no council tied.
    status: JudgmentStatus | None
    # Why there is no label.
    note: str | None
    audited: bool | None
    request: dict[str, Any] | None
    raw: Any
    consensus: str | None


def list_verdicts(
    workspace: Workspace,
    actor: Actor,
    project_id: int,
    name: str,
    showing: Showing = Showing.ALL,
    *,
    offset: int = 0,
    limit: int = 100,
) -> tuple[int, list[VerdictView]]:
    """How many there are, and one page of them."""
    with workspace.read() as db:
        require_member(db, actor, project_id, Role.LEAD)
        judge = named_judge(db, project_id, name)
        offset, limit = max(offset, 0), max(limit, 0)
        if showing is Showing.DISAGREES:
            ids = _disagreements(db, project_id, judge)
        else:
            found = (db.exec(each).one() for each in _response_ids(db, project_id, judge, showing))
            ids = union_of(list(map(numbers_in, found))).tolist()
        page, views = ids[offset : offset + limit], []
        consensus = consensus_labels(db, project_id, page)
        for row in db.exec(_verdicts(judge, page)).mappings():
            given = {**row, "raw": parsed_body(row["raw"]), "consensus": consensus.get(row["id"])}
            del given["id"]
            views.append(VerdictView(**given))
        return len(ids), views


def _disagreements(db: Session, project_id: int, judge: JudgeView) -> list[int]:
    consensus = consensus_labels(db, project_id)
    own = select(Label.response_id, Label.value).where(
        rater_among(Label.rater_id, [judge.id]), STANDING
    )
    checked = own.where(col(Label.response_id).in_(labelled_by_people(db, project_id)[1]))
    return sorted(id_ for id_, value in db.exec(checked) if consensus.get(id_, value) != value)


def _response_ids(db: Session, project_id: int, judge: JudgeView, showing: Showing) -> list[Any]:
    """Queries that each give some of them, joined."""
    own = (Label.rater_id == judge.id, STANDING_AS_INDEXED)
    labelled = select(joined(Label.response_id)).where(*own)
    judged = select(joined(Judgment.response_id)).where(Judgment.rater_id == judge.id)
    if showing is Showing.ALL:
        return [labelled, judged]
    judged = judged.where(_is_latest())
    if showing is Showing.MISSED:
        refusals = get_project(db, project_id).rubric.strict_refusals
        audited = judged.with_only_columns(col(Judgment.response_id)).where(col(Judgment.audited))
        return [labelled.where(col(Label.value).in_(refusals), col(Label.response_id).in_(audited))]
    statuses = {
        Showing.ABSTAINED: (JudgmentStatus.REFUSED, JudgmentStatus.UNREADABLE),
        Showing.TIES: (JudgmentStatus.TIE,),
        Showing.FAILED: (JudgmentStatus.FAILED,),
    }
    return [judged.where(col(Judgment.status).in_(statuses[showing]))]


def _is_latest() -> Any:
    later = aliased(Judgment)
    same = and_(later.response_id == Judgment.response_id, later.rater_id == Judgment.rater_id)
    return ~select(later.id).where(same, later.id > Judgment.id).correlate(Judgment).exists()


def _verdicts(judge: JudgeView, response_ids: list[int]) -> Any:
    query = columns(
        id=Response.id,
        response=Response.public_id,
        model=Model.name,
        prompt=Revision.prompt,
        text=Response.text,
        withheld=IS_WITHHELD,
        label=Label.value,
        reason_code=Label.reason_code,
        answers=Label.answers,
        rationale=Label.rationale,
        probabilities=Label.probabilities,
        status=Judgment.status,
        note=Judgment.note,
        audited=Judgment.audited,
        request=Judgment.request,
        raw=Judgment.raw,
    )
    own_label = and_(Label.response_id == Response.id, Label.rater_id == judge.id, STANDING)
    own_judgment = and_(Judgment.response_id == Response.id, Judgment.rater_id == judge.id)
    return (
        join_subjects(query.select_from(Response))
        .outerjoin(Label, own_label)
        .outerjoin(Judgment, and_(own_judgment, _is_latest()))
        .where(col(Response.id).in_(response_ids))
        .order_by(Response.id)
    )
