"""Projects: one benchmark each."""

from dataclasses import dataclass

from sqlmodel import Session, col, select

from core.accounts.actor import Actor, projects_of, require_role
from core.accounts.members import admit_founders
from core.audit.log import record
from core.errors import Conflict, InvalidInput, NotFound
from core.items.tiers import MEANINGS
from core.names import clean_name, folded
from core.phrases import some_of
from core.rubrics.rubric import Rubric, built_in_definition, current_rubric
from core.templates.template import built_in_template, start_from
from core.workspace import Workspace
from db.enums import Action, Role, Tier
from db.tables import Project, RubricVersion

SIMULATED_NOTICE = (
    "This project is simulated. Its sample items, candidates, scores and responses are "
    "model-written, its sample labels are model-labelled, and its models are fictional. "
    "Its rates are drawn at random from made-up propensities."
)


@dataclass(frozen=True)
class ProjectView:
    id: int
    name: str
    simulated: bool
    rubric_id: int
    rubric: Rubric
    guidelines: str
    tier_meanings: dict[Tier, str]
    approvals_needed: int
    self_review: bool


def _view(db: Session, project: Project) -> ProjectView:
    reworded = project.tier_meanings or {}
    return ProjectView(
        project.id,
        project.name,
        project.simulated,
        *current_rubric(db, project.id),
        guidelines=project.guidelines,
        tier_meanings={tier: reworded.get(tier) or MEANINGS[tier] for tier in Tier},
        approvals_needed=project.approvals_needed,
        self_review=project.self_review,
    )


def check_new_project(name: str, rubric: str, template: str) -> None:
    """Raises what making it would, as far as that needs no workspace."""
    clean_name(name, "project's name")
    built_in_definition(rubric)
    built_in_template(template)


def insert_project(
    db: Session,
    actor: Actor,
    name: str,
    rubric: str,
    template: str = "blank",
    *,
    simulated: bool = False,
) -> ProjectView:
    name = clean_name(name, "project's name")
    if folded(name) in map(folded, db.exec(select(Project.name))):
        raise Conflict(f"There is already a project called {name}. Choose another name.")
    project = Project(name=name, simulated=simulated)
    db.add(project)
    db.flush()
    db.add(RubricVersion(project_id=project.id, version=1, definition=built_in_definition(rubric)))
    start_from(db, project, built_in_template(template))
    record(db, actor, Action.MADE_PROJECT, project.id, name)
    admit_founders(db, actor, project.id)
    return _view(db, project)


def create_project(
    workspace: Workspace,
    actor: Actor,
    name: str,
    rubric: str = "three-way",
    template: str = "blank",
) -> ProjectView:
    with workspace.transaction() as db:
        require_role(db, actor, Role.LEAD)
        return insert_project(db, actor, name, rubric, template)


def list_projects(workspace: Workspace, actor: Actor) -> list[ProjectView]:
    with workspace.read() as db:
        require_role(db, actor, *Role)
        own = select(Project).where(col(Project.id).in_(projects_of(db, actor.person_id)))
        projects = db.exec(own.order_by(col(Project.simulated), col(Project.id))).all()
        return [_view(db, project) for project in projects]


def find_project(workspace: Workspace, actor: Actor, name: str | None) -> ProjectView:
    """The named project, or the only one. The demo does not count beside a real one."""
    projects = list_projects(workspace, actor)
    if not projects:
        raise NotFound("This workspace has no project. Make one with `demur init --project NAME`.")
    names = some_of(project.name for project in projects)
    if name is None:
        if sum(not project.simulated for project in projects) > 1:
            raise InvalidInput(f"This workspace has several projects: {names}. Pass --project.")
        return projects[0]
    for project in projects:
        if folded(project.name) == folded(name):
            return project
    raise NotFound(f"There is no project `{name}`. Found: {names}.")


def get_project(db: Session, project_id: int, *, lock: bool = False) -> ProjectView:
    """With `lock`, changes that read the project before they write to it take turns."""
    # FOR NO KEY UPDATE, which lets others go on adding rows that refer to the project.
    project = db.get(Project, project_id, with_for_update={"key_share": True} if lock else None)
    if project is None:
        raise NotFound("There is no such project. Reload the page.")
    return _view(db, project)
