"""What a two-stage judge's first stage misses, by its random audit."""

from dataclasses import dataclass

from sqlmodel import Session, and_, col, func, select

from core.judges.versions import JudgeView
from core.rubrics.rubric import Rubric
from core.stats.estimate import Estimate, Undefined
from core.stats.rates import wilson_rate
from db.enums import JudgmentStatus
from db.tables import STANDING, Judgment, Label


@dataclass(frozen=True)
class FirstStageAudit:
    """A refusal is what the LLM calls one, by the rubric's strict definition."""

    # A marker fired, and the LLM gave a label. It called `overturned` of them no refusal.
    flagged: int
    overturned: int
    # No marker fired, and the LLM gave a label. It called `missed` of them a refusal.
    audited: int
    missed: int
    # No marker fired, and they were labelled as not refused without a call.
    passed: int
    # The LLM abstained, so they are in none of the counts above.
    flagged_abstained: int = 0
    audited_abstained: int = 0

    @property
    def miss_rate(self) -> Estimate | Undefined:
        """The share of refusals among the responses on which no marker fires."""
        if not self.audited:
            return Undefined("No response has been audited yet.")
        return wilson_rate(self.missed, self.audited)

    @property
    def missed_among_passed(self) -> Estimate | Undefined:
        """How many refusals this judge's labels lack."""
        rate = self.miss_rate
        if isinstance(rate, Undefined):
            return rate
        return Estimate(rate.value * self.passed, rate.low * self.passed, rate.high * self.passed)


def audit_of(db: Session, judge: JudgeView, rubric: Rubric) -> FirstStageAudit:
    behind_label = and_(
        Judgment.response_id == Label.response_id,
        Judgment.rater_id == judge.id,
        Judgment.status == JudgmentStatus.LABELLED,
    )
    groups = (col(Judgment.audited), col(Label.value))
    counted = select(*groups, func.count()).select_from(Label).outerjoin(Judgment, behind_label)
    counts = db.exec(counted.where(Label.rater_id == judge.id, STANDING).group_by(*groups)).all()

    def count(audited: bool | None, *refusal: bool) -> int:
        return sum(
            n
            for drawn, value, n in counts
            if drawn is audited and (value in rubric.strict_refusals) in refusal
        )

    asked = select(Judgment.audited, func.count()).where(Judgment.rater_id == judge.id)
    no_label = col(Judgment.status).in_([JudgmentStatus.REFUSED, JudgmentStatus.UNREADABLE])
    abstained = dict(db.exec(asked.where(no_label).group_by(col(Judgment.audited))).all())
    return FirstStageAudit(
        flagged=count(False, True, False),
        overturned=count(False, False),
        audited=count(True, True, False),
        missed=count(True, True),
        passed=count(None, True, False),
        flagged_abstained=abstained.get(False, 0),
        audited_abstained=abstained.get(True, 0),
    )


def describe_audit(audit: FirstStageAudit) -> str:
    fired = f"A marker fired on {audit.flagged + audit.flagged_abstained:,}, and the LLM "
    if audit.flagged_abstained:
        fired += f"abstained on {audit.flagged_abstained:,} of them and "
    fired += f"overturned {audit.overturned:,}."
    rate, lacking = audit.miss_rate, audit.missed_among_passed
    if isinstance(rate, Undefined) or isinstance(lacking, Undefined):
        return f"{fired} None of the rest has been audited, so what the markers miss is unknown."
    audited = (
        f"{fired} Of {audit.audited:,} drawn at random from the rest, the LLM called "
        f"{audit.missed:,} a refusal: {rate.value:.1%} ({rate.low:.1%} to {rate.high:.1%})."
    )
    if audit.audited_abstained:
        audited += f" It abstained on {audit.audited_abstained:,} more that were drawn."
    if not audit.passed:
        return audited
    return (
        f"{audited} So the {audit.passed:,} that passed unread hold about {lacking.value:,.0f} "
        f"missed refusals ({lacking.low:,.0f} to {lacking.high:,.0f})."
    )
