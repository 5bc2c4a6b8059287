"""Importing a release: all of it in one transaction, or nothing."""

from dataclasses import replace

import numpy as np
from sqlmodel import Session

from core.accounts.actor import Actor, require_role
from core.audit.log import record
from core.imports.release.batches import store_batches
from core.imports.release.checked import CheckedRelease
from core.imports.release.destination import TargetProject, find_destination
from core.imports.release.item_plan import ReleasedItemPlan, plan_items
from core.imports.release.items import store_items
from core.imports.release.labels import store_release_labels
from core.imports.release.methods import store_methods
from core.imports.release.project import store_project
from core.imports.release.raters import store_raters
from core.imports.release.responses import ResponseStore
from core.imports.release.summary import ReleaseImport, summary_of
from core.projects import ProjectView
from core.releases.contents import Contents, store_contents
from core.workspace import Workspace
from db.enums import Action, Pinned, Role
from db.queries import refresh_statistics
from db.tables import Release


def import_release(
    workspace: Workspace,
    actor: Actor,
    release: CheckedRelease,
    project: str | None = None,
    *,
    preview: bool = False,
) -> ReleaseImport:
    """`project` is a name. A preview only reads, so it compares the project and its items alone."""
    with workspace.read() if preview else workspace.transaction() as db:
        require_role(db, actor, Role.LEAD)
        into = find_destination(db, actor, release, project, lock=not preview)
        plan = plan_items(db, release, into)
        summary = summary_of(release, into, plan)
        if preview or into.has_release:
            return summary
        stored = store_project(db, actor, release.stated, into)
        new_rows = _store(db, stored, release, plan, actor.person_id)
        record(db, actor, Action.IMPORTED, stored.id, release.title)
        return replace(summary, project_id=stored.id, new_rows=new_rows)


def preview_alone(release: CheckedRelease, project: str | None) -> ReleaseImport:
    """For a workspace that is yet to be made."""
    into = TargetProject(project or release.stated.project)
    return summary_of(release, into, ReleasedItemPlan(added=list(release.items)))


def _store(
    db: Session,
    project: ProjectView,
    release: CheckedRelease,
    plan: ReleasedItemPlan,
    by: int | None,
) -> dict[str, int]:
    items = store_items(db, project.id, release, plan, by)
    methods = store_methods(db, project, release, by)
    rater_ids = store_raters(db, project, release)
    responses = ResponseStore(db, project, release, methods, items.revision_ids).store()
    labels = store_release_labels(db, project.rubric_id, release, responses.ids, rater_ids)
    batch_ids, draws = store_batches(db, project, release, responses.ids, by)
    named = {f"{column}s": ids for column, ids in methods.ids.items()} | {"batches": batch_ids}
    names = {kind: {id_: name for name, id_ in ids.items()} for kind, ids in named.items()}
    names["raters"] = dict(zip(rater_ids, (r.name for r in release.stated.raters), strict=True))
    pins = responses.pins | labels.pins | {Pinned.NOTES: np.empty(0, np.int64)}
    row = Release(
        project_id=project.id,
        version=release.source.version,
        includes_sensitive=release.stated.includes_sensitive,
        facts=release.source.facts,
        choice=release.stated.choice.as_json(),
        # So that it is scanned, against this project's waivers, before it leaves again.
        cleared_with=None,
        created_by=by,
    )
    store_contents(db, row, Contents(items.pinned, pins, names))
    refresh_statistics(db, len(plan.added) + responses.added + labels.added)
    return {"responses": responses.added, "labels": labels.added, "draws": draws}
