"""The demo: a filled project whose every word and label was made by a model."""

from itertools import chain, count

from sqlmodel import Session, col, select

from core.accounts.actor import Actor, require_role
from core.accounts.members import admit, admit_founders
from core.accounts.people import insert_person
from core.demo.pool import BRONZE_POOL_NAME, POOL_NAME, add_bronze_pool, add_pool
from core.demo.samples import Entry, category_files, gold_entries
from core.demo.simulation.batches import SETTLER, VOTERS, ensure_batches
from core.demo.simulation.judge import add_judge
from core.demo.simulation.run import add_run, has_run
from core.filtering.checking import check_pool
from core.filtering.promotion import promote
from core.generation.pools import named_pool
from core.items.content import Content
from core.items.revisions import Authorship, add_revisions
from core.labeling.labels import NewLabel, store_labels
from core.labeling.raters import add_rater
from core.models.names import model_id
from core.names import folded
from core.projects import ProjectView, get_project, insert_project
from core.rubrics.rubric import current_rubric
from core.runs.recorded import RecordedResponse, store_recorded_run
from core.taxonomy.categories import Categories
from core.workspace import Workspace
from db.enums import Grade, ItemStatus, Outcome, RaterKind, RevisionKind, Role, RunSource, Say, Tier
from db.tables import Item, Project, Promotion, Revision, Triplet

PROJECT_NAME = "Field questions (demo)"
VISITOR = "Demo visitor"
BRONZE_SET = "model-written variants"


def ensure_demo(workspace: Workspace, actor: Actor) -> ProjectView:
    """A demo that is already there stays as the visitor left it, but gains a pool that it lacks."""
    with workspace.transaction() as db:
        require_role(db, actor, Role.LEAD)
        existing = _demo_id(db)
        project = get_project(db, existing, lock=True) if existing else _add_project(db, actor)
        admit_founders(db, actor, project.id)
        pool = named_pool(db, project.id, POOL_NAME) or add_pool(db, project.id)
        unchecked_id = pool.id if pool and not pool.compared else None
        # A demo from before the simulated run has no such pool, and its items may have changed.
        bronze = named_pool(db, project.id, BRONZE_POOL_NAME)
        bronze_id = bronze.id if bronze else None
    # Each step commits by itself, so a start that was cut short is finished by the next.
    if bronze_id:
        _ensure_results(workspace, actor, project.id, bronze_id)
    if unchecked_id:
        check_pool(workspace, actor, project.id, unchecked_id)
    return project


def _demo_id(db: Session) -> int | None:
    """An imported release can be simulated too, but none of its items began as written here."""
    simulated = select(Project.id).where(col(Project.simulated)).order_by(col(Project.id))
    for project_id in db.exec(simulated).all():
        kinds = select(Revision.kind).join(Item, col(Item.id) == Revision.item_id)
        first = kinds.where(Item.project_id == project_id).order_by(col(Revision.id)).limit(1)
        if db.exec(first).first() is RevisionKind.WRITTEN:
            return project_id
    return None


def _free_name(db: Session) -> str:
    """A release of the demo brings the demo's name with it."""
    taken = set(map(folded, db.exec(select(Project.name))))
    names = chain([PROJECT_NAME], (f"{PROJECT_NAME} {number}" for number in count(2)))
    return next(name for name in names if folded(name) not in taken)


def _ensure_results(workspace: Workspace, actor: Actor, project_id: int, pool_id: int) -> None:
    with workspace.read() as db:
        promoted = db.exec(select(Promotion.id).where(Promotion.pool_id == pool_id)).first()
    if not promoted:
        promote(workspace, actor, project_id, pool_id, BRONZE_SET)
    with workspace.transaction() as db:
        get_project(db, project_id, lock=True)
        if not has_run(db, project_id):
            add_run(db, project_id)
            add_judge(db, project_id)
    ensure_batches(workspace, actor, project_id)


def _add_project(db: Session, actor: Actor) -> ProjectView:
    project = insert_project(db, actor, _free_name(db), "three-way", simulated=True)
    visitor = insert_person(db, VISITOR, [Role.LEAD], password_hash=None, simulated=True)
    admit(db, actor, project.id, [visitor.id])
    answers = [
        (revision_id, response)
        for revision_id, entry in _add_items(db, project.id)
        for response in entry.get("response", ())
    ]
    _add_labels(db, project.id, _add_responses(db, project.id, answers))
    # Before the open pool, since pages and commands pick the newest.
    add_bronze_pool(db, project.id)
    return project


def _add_items(db: Session, project_id: int) -> list[tuple[int, Entry]]:
    categories = Categories(db, project_id)
    for file in category_files():
        categories.add(file["category"], None).target = file["target"]
    triplets: dict[str, Triplet] = {}
    entries, contents = gold_entries(), {}
    for entry in entries:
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
        contents[item.id] = Content(
            entry["prompt"],
            Tier(entry["tier"]),
            entry["category"],
            entry["rationale"],
            choices=tuple(entry.get("choices", ())),
            key=entry.get("key", ""),
        )
    credit = Authorship(RevisionKind.WRITTEN, author_id=None, note="Model-written")
    return list(zip(add_revisions(db, project_id, contents, credit), entries, strict=True))


def _add_responses(
    db: Session, project_id: int, answers: list[tuple[int, Entry]]
) -> list[tuple[int, Entry]]:
    names = dict.fromkeys(response["model"] for _, response in answers)
    models = {name: model_id(db, project_id, name) for name in names}
    recorded = [
        RecordedResponse(
            revision_id,
            models[response["model"]],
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
    voters = [add_rater(db, project_id, name, RaterKind.MODEL, Say.VOTES) for name in VOTERS]
    settler = add_rater(db, project_id, SETTLER, RaterKind.MODEL, Say.ADJUDICATES)
    labels = []
    for response_id, response in responses:
        for voter, value in zip(voters, response.get("labels", ()), strict=False):
            labels.append(NewLabel(response_id, voter.id, value))
        if "settled" in response:
            labels.append(NewLabel(response_id, settler.id, response["settled"]))
    store_labels(db, current_rubric(db, project_id)[0], labels)
