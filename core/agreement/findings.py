"""All that `demur agreement` is asked for, gathered before anything is printed."""

from dataclasses import asdict, dataclass
from typing import Any

from core.agreement.gaps import Gaps, LabelsNeeded, gaps_of, plan_for
from core.agreement.groups import Group, groups_of
from core.agreement.people import among_people
from core.agreement.questions import answers_of
from core.agreement.study import Study
from core.agreement.subjects import GroupBy
from core.agreement.telling import verdict_json
from core.agreement.verdict import Verdict, verdict_on
from core.agreement.versus import Versus, compare_judges
from core.errors import NotFound
from core.stats.estimate import Undefined


@dataclass(frozen=True)
class Findings:
    verdict: Verdict
    gaps: Gaps
    by: GroupBy | None
    groups: list[Group]
    versus: Versus | None
    plan: LabelsNeeded | None
    can_label: bool


def gather_findings(
    study: Study,
    judge: str | None = None,
    *,
    by: GroupBy | None = None,
    versus: str | None = None,
    width: float | None = None,
) -> Findings | None:
    """None while nobody has given a label."""
    rival = None if versus is None else study.rater(versus)
    rater = study.suggested if judge is None else study.rater(judge)
    if rater is None:
        if by or width is not None:
            raise NotFound("No response has a label yet. Label some, or import labels.")
        return None
    verdict = verdict_on(study, rater)
    return Findings(
        verdict,
        gaps_of(study, verdict.pair),
        by,
        groups_of(study, verdict.pair, by) if by else [],
        compare_judges(study, rater, rival) if rival else None,
        None if width is None else plan_for(study, verdict.pair, width),
        study.can_label,
    )


def findings_json(study: Study, findings: Findings | None) -> dict[str, Any]:
    fields = {
        "pairs": [pair.as_json() for pair in study.every_pair()],
        "people": among_people(study.beside_people(), study.lens).as_json(),
        "questions": [answered.as_json() for answered in answers_of(study)],
        **dict.fromkeys(("verdict", "groups", "versus", "labels_needed")),
    }
    if findings is None:
        return fields
    return fields | {
        "verdict": verdict_json(findings.verdict) | {"left_out": asdict(findings.gaps)},
        "groups": [group.as_json() for group in findings.groups] if findings.by else None,
        "versus": findings.versus and findings.versus.as_json(),
        "labels_needed": findings.plan and _plan_json(findings.plan),
    }


def _plan_json(plan: LabelsNeeded) -> dict[str, Any]:
    known = {"width": plan.width, "n": plan.n, "more": plan.more}
    known |= {"items": plan.items_needed, "drawable_items": plan.drawable_items}
    if isinstance(plan.needed, Undefined):
        return known | {"total": None, "reason": plan.needed.reason}
    return known | {"total": plan.needed}
