"""Erasing a text everywhere in the workspace: the one exception to "append, never overwrite"."""

from collections import defaultdict
from dataclasses import asdict
from typing import Any

from sqlalchemy import bindparam, update
from sqlmodel import Session, col, select

from core.accounts.actor import Actor, projects_of, require_role
from core.audit.log import record
from core.erasure.aftermath import bring_about
from core.erasure.eraser import Eraser
from core.erasure.marks import last_erasure
from core.erasure.names import new_names
from core.erasure.places import searched_columns
from core.erasure.preview import Plan, Preview, plan_erasure
from core.erasure.records import ErasureView, Extent, view_of
from core.erasure.releases import withdraw
from core.erasure.rows import changes_to, rows_with
from core.erasure.search import Search
from core.errors import Conflict, InvalidInput, NotFound
from core.jobs.control import job_view
from core.phrases import count_of, some_of
from core.projects import get_project
from core.workspace import Workspace
from db.enums import Action, JobState, Role
from db.tables import Erasure, Job
from db.text import storable

MAX_REASON_LENGTH = 500


def erase_text(
    workspace: Workspace, actor: Actor, preview: Preview, reason: str, *, insist: bool = False
) -> ErasureView:
    """All of it or none, with what was written since the preview. `compact` has to follow."""
    with workspace.transaction() as db:
        require_role(db, actor, Role.LEAD)
        check_erasable(preview, reason, insist=insist)
        for project_id in sorted(preview.found.projects):
            get_project(db, project_id, lock=True)
        if last_erasure(db) != preview.found.last_erasure:
            raise Conflict("Something was erased since this text was looked for. Look again.")
        plan = plan_erasure(workspace, db, actor, preview.texts, preview.found)
        _refuse_surprises(preview, plan.preview)
        check_erasable(plan.preview, reason, insist=insist)
        found = plan.preview.found
        _refuse_moving_jobs(workspace, db, found.projects)
        _rewrite(db, found, plan.eraser)
        bring_about(db, actor, plan.aftermath, found, plan.bearing, plan.eraser)
        erasure = _record(db, actor, plan, reason)
        withdraw(db, plan.releases, erasure.id)
        _audit(db, actor, erasure, plan.preview.extent)
        db.flush()
        db.expire_all()
        return view_of(db, erasure, projects_of(db, actor.person_id))


def check_erasable(preview: Preview, reason: str, *, insist: bool) -> None:
    if not preview.extent.rows:
        notes = (note.text for note in preview.extent.notes)
        raise NotFound(" ".join(["There is nowhere to erase the text from. Check it.", *notes]))
    if not reason.strip():
        raise InvalidInput("Say why it is erased, without quoting it. The reason is kept.")
    if len(reason.strip()) > MAX_REASON_LENGTH:
        raise InvalidInput(f"The reason is too long. Shorten it to {MAX_REASON_LENGTH} characters.")
    if Eraser(preview.texts).finds(storable(reason)):
        raise InvalidInput("The reason quotes the text, and would keep it. Say it in other words.")
    if preview.doubt and not insist:
        raise InvalidInput(
            f"{preview.doubt} Nothing was erased. Give more of the text, or erase it anyway, "
            "which as a command takes --insist."
        )


def _refuse_surprises(shown: Preview, now: Preview) -> None:
    more_releases = set(now.extent.releases) - set(shown.extent.releases)
    if more_releases or now.found.projects - shown.found.projects:
        raise Conflict(
            "The text has reached another release or project since it was looked for. "
            "Nothing was erased: look for it again."
        )


def _refuse_moving_jobs(workspace: Workspace, db: Session, project_ids: set[int]) -> None:
    """A job holds texts in its memory, and would send and store them again."""
    jobs = select(Job).where(col(Job.project_id).in_(project_ids), Job.state != JobState.ENDED)
    if kinds := {job.kind for job in db.exec(jobs) if job_view(workspace, job).is_moving}:
        raise Conflict(
            f"A job is under way ({some_of(sorted(kinds))}), and could send or store the text "
            "again. Nothing was erased. Cancel the job, erase once it has stopped, and resume it."
        )


def _rewrite(db: Session, found: Search, eraser: Eraser) -> None:
    renamed = new_names(db, found, eraser)
    for table, columns in searched_columns().items():
        keys = {f"old_{column.name}": column for column in table.primary_key}
        one_row = update(table).where(*(column == bindparam(name) for name, column in keys.items()))
        for rows in rows_with(db, table, list(found.hits.get(table.name, ()))):
            alike: defaultdict[tuple[str, ...], list[dict[str, Any]]] = defaultdict(list)
            for row in rows:
                if changes := changes_to(row, columns, eraser, renamed):
                    key = {name: row[column.name] for name, column in keys.items()}
                    alike[tuple(changes)].append(key | changes)
            for values in alike.values():
                db.connection().execute(one_row, values)


def _record(db: Session, actor: Actor, plan: Plan, reason: str) -> Erasure:
    """An id or a file's name can hold the text too."""
    extent, erase = plan.preview.extent, plan.eraser.erase
    erasure = Erasure(
        person_id=actor.person_id,
        reason=" ".join(reason.split()),
        places=[asdict(each) for each in extent.places],
        notes=[asdict(each) | {"text": erase(each.text)} for each in extent.notes],
        copies=[asdict(each) | {"where": erase(each.where)} for each in extent.copies],
    )
    db.add(erasure)
    db.flush()
    return erasure


def _audit(db: Session, actor: Actor, erasure: Erasure, extent: Extent) -> None:
    """An entry for each project, which tells nothing of the others."""
    project_ids: list[int | None] = [*sorted(extent.projects)] or [None]
    for project_id in project_ids:
        versions = [each.version for each in extent.releases if each.project_id == project_id]
        rows = sum(each.rows for each in extent.places if each.project_id == project_id)
        withdrew = f" It withdrew {some_of(versions)}." if versions else ""
        detail = f"From {count_of(rows, 'row')}.{withdrew} Reason: {erasure.reason}"
        record(db, actor, Action.ERASED, project_id, f"Erasure {erasure.id}", detail)
