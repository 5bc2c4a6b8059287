"""A release's models, conditions and runs. No model comes with a way to call it."""

from dataclasses import dataclass

from sqlmodel import Session, select

from core.imports.release.checked import CheckedRelease
from core.imports.release.destination import ReleaseClash
from core.models.names import model_id
from core.phrases import excerpt
from core.projects import ProjectView
from core.runs.conditions import condition_id, conditions_of
from db.tables import Model, Run

_NO_PART_OF_A_PLAN = ("name", "source", "hash", "form_id")


@dataclass(frozen=True)
class Methods:
    # By column, and then by name.
    ids: dict[str, dict[str, int]]
    # The names of the runs that the project had already.
    old_runs: set[str]


def store_methods(
    db: Session, project: ProjectView, release: CheckedRelease, by: int | None
) -> Methods:
    """Only those that a response names."""
    stated, used = release.stated.methods, release.responses.used
    ids: dict[str, dict[str, int]] = {column: {} for column in used}
    for model in stated.models:
        if model.name in used["model"]:
            row = db.get_one(Model, model_id(db, project.id, model.name))
            row.sqlmodel_update({name: getattr(row, name) or value for name, value in model})
            ids["model"][model.name] = row.id
    conditions = {each.name: each for each in conditions_of(db, project.id)}
    for condition in (each.view for each in stated.conditions if each.name in used["condition"]):
        if conditions.get(condition.name, condition) != condition:
            why = f"another condition there is called {excerpt(condition.name)}"
            raise ReleaseClash(release, project.name, why)
        ids["condition"][condition.name] = condition_id(db, project.id, condition)
    runs = dict(db.exec(select(Run.name, Run.id).where(Run.project_id == project.id)).all())
    written = release.source.facts["methods"]["runs"] if stated.runs else ()
    for run, whole in zip(stated.runs, written, strict=True):
        if run.name in runs and run.name in used["run"]:
            ids["run"][run.name] = runs[run.name]
        elif run.name in used["run"]:
            plan = {key: value for key, value in whole.items() if key not in _NO_PART_OF_A_PLAN}
            new = Run(project_id=project.id, name=run.name, source=run.source, created_by=by)
            new.hash, new.plan = run.hash, plan or None
            db.add(new)
            db.flush()
            ids["run"][run.name] = new.id
    return Methods(ids, runs.keys() & ids["run"].keys())
