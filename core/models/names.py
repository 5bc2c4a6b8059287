"""A project's models by name, whether they were registered, imported or only run."""

from sqlmodel import Session, select

from core.accounts.actor import Actor, require_member
from core.workspace import Workspace
from db.enums import Role
from db.tables import Model


def model_ids(db: Session, project_id: int) -> dict[str, int]:
    models = select(Model.name, Model.id).where(Model.project_id == project_id)
    return dict(db.exec(models.order_by(Model.name)).all())


def named_model(db: Session, project_id: int, name: str) -> Model | None:
    return db.exec(select(Model).where(Model.project_id == project_id, Model.name == name)).first()


def model_id(db: Session, project_id: int, name: str, developer: str | None = None) -> int:
    """Adds the model if it is new."""
    model = named_model(db, project_id, name) or Model(project_id=project_id, name=name)
    model.developer = model.developer or developer
    db.add(model)
    db.flush()
    return model.id


def model_names(workspace: Workspace, actor: Actor, project_id: int) -> list[str]:
    with workspace.read() as db:
        require_member(db, actor, project_id, Role.LEAD)
        return list(model_ids(db, project_id))
