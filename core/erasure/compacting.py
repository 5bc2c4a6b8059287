"""Getting an erased text out of the workspace's files, where a database leaves old rows."""

import sqlite3

from sqlalchemy.exc import DBAPIError
from sqlmodel import col, select, update

from core.accounts.actor import Actor, require_role
from core.erasure.marks import last_erasure
from core.erasure.places import place_of, searched_columns
from core.errors import DemurError
from core.staging import staging_in
from core.workspace import JOBS_FILE, Workspace
from db.enums import Role
from db.tables import Embedding, Erasure, LearnedWeights, ReleasedFile
from db.vacuum import StillRead, vacuum_postgres, vacuum_sqlite


def compact(workspace: Workspace, actor: Actor) -> None:
    """Whoever saves something meanwhile has to wait. It is safe to repeat."""
    with workspace.read() as db:
        require_role(db, actor, Role.LEAD)
        latest = last_erasure(db)
        pending = db.exec(select(Erasure.places).where(~col(Erasure.compacted)))
        touched = {place["table"] for places in pending for place in places}
    # Making a folder to build in removes those that a killed release or backup left.
    with staging_in(workspace.home):
        pass
    try:
        if workspace.engine.dialect.name == "sqlite":
            vacuum_sqlite(str(workspace.engine.url.database))
        else:
            # A draft that was deleted long ago can still lie in its table's file.
            changing = {t.name for t in searched_columns() if not place_of(t.name).only_grows}
            derived = {str(t.__tablename__) for t in (Embedding, LearnedWeights, ReleasedFile)}
            vacuum_postgres(workspace.engine, sorted(touched | changing | derived))
        if (workspace.home / JOBS_FILE).exists():
            vacuum_sqlite(str(workspace.home / JOBS_FILE))
    except (StillRead, sqlite3.Error, DBAPIError) as error:
        cause = str(getattr(error, "orig", error)).partition("\n")[0]
        raise DemurError(
            f"The database could not be compacted: {cause}. What was erased shows nowhere in "
            "Demur, but can still be read from the database's files. Compact it later, on the "
            "Erase page or with `demur erasures compact`."
        ) from error
    with workspace.transaction() as db:
        db.exec(update(Erasure).where(col(Erasure.id) <= latest).values(compacted=True))
