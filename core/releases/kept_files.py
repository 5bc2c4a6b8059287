"""The files that Demur words itself. They are kept as first written, so no upgrade changes them."""

import zlib
from collections.abc import Callable

from sqlmodel import Session, select

from core.accounts.actor import Actor, require_member
from core.projects import get_project
from core.releases.stored import ReleaseView, refuse_withdrawn
from core.workspace import Workspace
from db.enums import Role
from db.tables import ReleasedFile

Files = dict[str, bytes]


def kept_files(
    workspace: Workspace, actor: Actor, release: ReleaseView, write: Callable[[], Files]
) -> Files:
    """By their paths. `write` is called only the first time."""
    with workspace.read() as db:
        require_member(db, actor, release.project_id, Role.LEAD)
        refuse_withdrawn(db, release.id)
        if kept := _stored(db, release.id):
            return kept
    written = write()
    with workspace.transaction() as db:
        get_project(db, release.project_id, lock=True)
        refuse_withdrawn(db, release.id)
        if not _stored(db, release.id):
            for path, content in written.items():
                db.add(
                    ReleasedFile(release_id=release.id, path=path, content=zlib.compress(content))
                )
        return _stored(db, release.id)


def _stored(db: Session, release_id: int) -> Files:
    own = db.exec(select(ReleasedFile).where(ReleasedFile.release_id == release_id))
    return {each.path: zlib.decompress(each.content) for each in own}
