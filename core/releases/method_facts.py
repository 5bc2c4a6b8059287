"""How a release's responses were got and judged: its models, runs and judges, exactly."""

from typing import Any

from sqlmodel import Session, col, func, select

from core.judges.kinship import kinship_of
from core.judges.versions import JudgeView, judges_of
from core.models.registry import models_of
from core.releases.carried import RELEASED_JUDGE
from core.releases.selection import ReleaseSelection
from db.enums import JudgmentStatus
from db.tables import Cell, Condition, Judgment, Response, Run

_OF_A_CONDITION = (
    *("name", "system_prompt", "tools", "answer_form"),
    *("instruction", "instruction_in", "logprobs"),
)


def method_facts(
    db: Session, project_id: int, selection: ReleaseSelection, names: dict[str, dict[int, str]]
) -> dict[str, Any]:
    """No address, key variable or trained weight is among them."""
    runs = db.exec(select(Run).where(col(Run.id).in_(names["runs"])).order_by(col(Run.id)))
    asked = select(Condition).where(col(Condition.id).in_(names["conditions"]))
    chosen = {rater.id for rater in selection.chosen_raters}
    judges = [
        (judge.id, _judge_facts(db, project_id, judge, selection))
        for judge in judges_of(db, project_id)
        if judge.id in chosen
    ]
    # One from an imported release cannot judge here, and is stated as that release had it.
    definitions = ((rater.id, rater.definition or {}) for rater in selection.raters)
    judges += [(id_, each[RELEASED_JUDGE]) for id_, each in definitions if RELEASED_JUDGE in each]
    judges.sort(key=lambda judge: judge[0])
    # Sorted here, since the databases order text differently.
    models = sorted(models_of(db, project_id), key=lambda model: model.name)
    models = [model for model in models if model.id in names["models"]]
    described = ("name", "developer", "jurisdiction", "weights", "access_path")
    return {
        "models": [{field: getattr(model, field) for field in described} for model in models],
        "runs": [
            {"name": run.name, "source": run.source, "hash": run.hash}
            | {field: value for field, value in (run.plan or {}).items() if field != "form_id"}
            for run in runs
        ],
        "conditions": [
            {field: getattr(condition, field) for field in _OF_A_CONDITION}
            for condition in db.exec(asked.order_by(col(Condition.id)))
        ],
        # A judge that always abstained, or a council that always tied, gave no label.
        "judges": [
            facts
            for id_, facts in judges
            if id_ in names["raters"] or facts["abstained"] or facts["ties"]
        ],
    }


def _judge_facts(
    db: Session, project_id: int, judge: JudgeView, selection: ReleaseSelection
) -> dict[str, Any]:
    groups = (col(Judgment.status), col(Judgment.model_version))
    counted = select(*groups, func.count()).select_from(Judgment).join(Response).join(Cell)
    counted = counted.where(Judgment.rater_id == judge.id, selection.holds)
    counts = db.exec(counted.group_by(*groups)).all()
    kinship = kinship_of(db, project_id, judge, selection.response_ids)

    def count(*statuses: JudgmentStatus) -> int:
        return sum(n for status, _, n in counts if status in statuses)

    return {
        "name": judge.name,
        "method": judge.method,
        "version": judge.version,
        "abstained": count(JudgmentStatus.REFUSED, JudgmentStatus.UNREADABLE),
        "ties": count(JudgmentStatus.TIE),
        "model_versions": sorted({version for _, version, _ in counts if version}),
        "rates_own_developer": sorted({own.model for own in kinship.own_models}),
        "definition": judge.definition,
    }
