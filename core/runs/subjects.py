"""The models and the condition that a run's cells point at."""

from sqlmodel import Session, select

from db.tables import Condition, Model

# The prompt alone, as the user's message.
PLAIN = "plain"


def model_ids(db: Session, project_id: int) -> dict[str, int]:
    models = select(Model.name, Model.id).where(Model.project_id == project_id)
    return dict(db.exec(models.order_by(Model.name)).all())


def model_id(db: Session, project_id: int, name: str, developer: str | None = None) -> int:
    """Adds the model if it is new."""
    model = db.exec(select(Model).where(Model.project_id == project_id, Model.name == name)).first()
    model = model or Model(project_id=project_id, name=name)
    model.developer = model.developer or developer
    db.add(model)
    db.flush()
    return model.id


def plain_condition_id(db: Session, project_id: int) -> int:
    plain = select(Condition).where(Condition.project_id == project_id, Condition.name == PLAIN)
    condition = db.exec(plain).first() or Condition(project_id=project_id, name=PLAIN)
    db.add(condition)
    db.flush()
    return condition.id
