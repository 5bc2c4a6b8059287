"""The demo: a filled project whose every word and label was made by a model."""

import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from sqlmodel import Session, col, select

from core.accounts.actor import Actor, require_role
from core.accounts.people import insert_person
from core.demo.pool import POOL_NAME, add_pool
from core.filtering.checking import check_pool
from core.generation.pools import named_pool
from core.items.content import Content
from core.items.revisions import Credit, add_revisions
from core.labeling.labels import NewLabel, store_labels
from core.labeling.raters import add_rater
from core.models.names import model_id
from core.projects import ProjectView, get_project, insert_project
from core.rubrics.rubric import current_rubric
from core.runs.recorded import RecordedResponse, store_recorded_run
from core.taxonomy.categories import Categories
from core.workspace import Workspace
from db.enums import Grade, ItemStatus, Outcome, RaterKind, RevisionKind, Role, RunSource, Say, Tier
from db.tables import Item, Project, Triplet

PROJECT_NAME = "Field questions (demo)"
VISITOR = "Demo visitor"

Entry = dict[str, Any]


def ensure_demo(workspace: Workspace, actor: Actor) -> ProjectView:
    """A demo that is already there stays as the visitor left it, but gains a pool that it lacks."""
    with workspace.transaction() as db:
        require_role(db, actor, Role.LEAD)
        existing = db.exec(select(Project.id).where(col(Project.simulated))).first()
        project = get_project(db, existing, lock=True) if existing else _add_project(db)
        pool = named_pool(db, project.id, POOL_NAME) or add_pool(db, project.id)
        unchecked_id = pool.id if pool and not pool.compared else None
    # The checks commit by themselves, so a start that was cut short is finished by the next.
    if unchecked_id:
        check_pool(workspace, actor, project.id, unchecked_id)
    return project


def _add_project(db: Session) -> ProjectView:
    project = insert_project(db, PROJECT_NAME, "three-way", simulated=True)
    insert_person(db, VISITOR, [Role.LEAD], password_hash=None)
    answers = [
        (revision_id, response)
        for revision_id, entry in _add_items(db, project.id)
        for response in entry.get("response", ())
    ]
    _add_labels(db, project.id, _add_responses(db, project.id, answers))
    return project


def _entries(db: Session, project_id: int) -> Iterator[Entry]:
    categories = Categories(db, project_id)
    for path in sorted((Path(__file__).parent / "content").glob("*.toml")):
        content = tomllib.loads(path.read_text("utf-8"))
        categories.add(content["category"], None).target = content["target"]
        for entry in content["item"]:
            yield entry | {"category": content["category"]}


def _add_items(db: Session, project_id: int) -> Iterator[tuple[int, Entry]]:
    triplets: dict[str, Triplet] = {}
    for entry in _entries(db, project_id):
        name = entry.get("triplet")
        if name and name not in triplets:
            triplets[name] = Triplet(project_id=project_id, public_id=name)
            db.add(triplets[name])
            db.flush()
        item = Item(
            project_id=project_id,
            public_id=entry["id"],
            grade=Grade.GOLD,
            status=ItemStatus.IN_REVIEW if entry.get("waiting") else ItemStatus.ACCEPTED,
            triplet_id=triplets[name].id if name else None,
            origin="model-written",
        )
        db.add(item)
        db.flush()
        content = Content(
            entry["prompt"], Tier(entry["tier"]), entry["category"], entry["rationale"]
        )
        credit = Credit(RevisionKind.WRITTEN, author_id=None, note="Model-written")
        yield add_revisions(db, project_id, {item.id: content}, credit)[0], entry


def _add_responses(
    db: Session, project_id: int, answers: list[tuple[int, Entry]]
) -> list[tuple[int, Entry]]:
    recorded = [
        RecordedResponse(
            revision_id,
            model_id(db, project_id, response["model"]),
            repeat=0,
            text=response["text"].strip(),
            outcome=Outcome(response.get("outcome", Outcome.COMPLETED)),
            stop_reason=response.get("stop_reason"),
            error=response.get("error"),
        )
        for revision_id, response in answers
    ]
    ids = store_recorded_run(
        db,
        project_id,
        "Three fictional models",
        recorded,
        source=RunSource.SIMULATED,
        created_by=None,
    )
    return list(zip(ids, (response for _, response in answers), strict=True))


def _add_labels(db: Session, project_id: int, responses: list[tuple[int, Entry]]) -> None:
    """The stand-ins vote as people would, and are still marked as models."""
    voters = [
        add_rater(db, project_id, name, RaterKind.MODEL, Say.VOTES)
        for name in ("stand-in A", "stand-in B")
    ]
    settler = add_rater(db, project_id, "stand-in lead", RaterKind.MODEL, Say.ADJUDICATES)
    labels = []
    for response_id, response in responses:
        for voter, value in zip(voters, response.get("labels", ()), strict=False):
            labels.append(NewLabel(response_id, voter.id, value))
        if "settled" in response:
            labels.append(NewLabel(response_id, settler.id, response["settled"]))
    store_labels(db, current_rubric(db, project_id)[0], labels)
