"""How a release's responses were got and judged: its models, runs and judges, exactly."""

from collections.abc import Collection
from typing import Any

from sqlmodel import Session, col, func, select

from core.judges.kinship import kinship_of
from core.judges.versions import JudgeView, judges_of
from core.models.registry import models_of
from db.enums import JudgmentStatus
from db.tables import Cell, Judgment, Release, ReleasedResponse, Response, Run


def method_facts(
    db: Session, project_id: int, release: Release, rater_ids: Collection[int]
) -> dict[str, Any]:
    """No address, key variable or trained weight is among them."""
    released = select(ReleasedResponse.response_id).where(ReleasedResponse.release_id == release.id)
    sources = select(Cell.run_id, Cell.model_id).join(Response).distinct()
    pairs = db.exec(sources.where(col(Response.id).in_(released))).all()
    run_ids, model_ids = {run for run, _ in pairs}, {model for _, model in pairs}
    runs = db.exec(select(Run).where(col(Run.id).in_(run_ids)).order_by(col(Run.id)))
    # A judge that always abstained, or a council that always tied, gave no label.
    consulted = select(Judgment.rater_id).where(
        col(Judgment.response_id).in_(released), Judgment.status != JudgmentStatus.FAILED
    )
    judge_ids = {*rater_ids, *db.exec(consulted.distinct())}
    # Sorted here, since the databases order text differently.
    models = sorted(models_of(db, project_id), key=lambda model: model.name)
    models = [model for model in models if model.id in model_ids]
    described = ("name", "developer", "jurisdiction", "weights", "access_path")
    return {
        "models": [{field: getattr(model, field) for field in described} for model in models],
        "runs": [
            {"name": run.name, "source": run.source, "hash": run.hash}
            | {field: value for field, value in (run.plan or {}).items() if field != "form_id"}
            for run in runs
        ],
        "judges": [
            _judge_facts(db, project_id, judge, released)
            for judge in judges_of(db, project_id)
            if judge.id in judge_ids
        ],
    }


def _judge_facts(db: Session, project_id: int, judge: JudgeView, released: Any) -> dict[str, Any]:
    groups = (col(Judgment.status), col(Judgment.model_version))
    counted = select(*groups, func.count()).where(
        Judgment.rater_id == judge.id, col(Judgment.response_id).in_(released)
    )
    counts = db.exec(counted.group_by(*groups)).all()

    def count(*statuses: JudgmentStatus) -> int:
        return sum(n for status, _, n in counts if status in statuses)

    return {
        "name": judge.name,
        "method": judge.method,
        "version": judge.version,
        "abstained": count(JudgmentStatus.REFUSED, JudgmentStatus.UNREADABLE),
        "ties": count(JudgmentStatus.TIE),
        "model_versions": sorted({version for _, version, _ in counts if version}),
        "rates_own_developer": sorted(
            {own.model for own in kinship_of(db, project_id, judge, released).own_models}
        ),
        "definition": judge.definition,
    }
