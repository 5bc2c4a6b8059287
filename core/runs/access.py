"""A run that is asked for by its id, which does not say whose project it is in."""

from sqlmodel import Session

from core.accounts.actor import Actor, require_member, require_role
from core.errors import NotFound
from db.enums import Role
from db.tables import Run


def own_run(db: Session, actor: Actor, run_id: int) -> Run:
    require_role(db, actor, Role.LEAD)
    if (run := db.get(Run, run_id)) is None:
        raise NotFound("There is no such run. Reload the page.")
    require_member(db, actor, run.project_id, Role.LEAD)
    return run
