"""The project's items that nearly repeat a prompt."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from itertools import islice
from threading import Lock
from weakref import WeakKeyDictionary

from sqlalchemy import Engine
from sqlmodel import Session, col, select

from core.duplicates.index import DuplicateIndex
from core.erasure.marks import last_erasure
from core.items.listing import ItemView, item_views
from core.workspace import Workspace
from db.enums import ItemStatus
from db.queries import unindexed
from db.tables import CURRENT_REVISION, Item, Project, Revision

MOST_SHOWN = 3
_PROMPTS_A_STEP = 500


@dataclass(frozen=True)
class Lookalike:
    item: ItemView
    similarity: float


@dataclass
class _Prompts:
    """One project's, by revision id. It only grows, so each answer drops what is outdated."""

    index: DuplicateIndex = field(default_factory=DuplicateIndex)
    last_revision_id: int = 0
    erasure: int = 0
    lock: Lock = field(default_factory=Lock)

    def catch_up(self, db: Session, project_id: int, most: int | None = None) -> int:
        """Gives how many it added."""
        if (erasure := last_erasure(db)) > self.erasure:
            self.index, self.last_revision_id, self.erasure = DuplicateIndex(), 0, erasure
        own = unindexed(Item.project_id) == project_id
        query = select(Revision.id, Revision.prompt).join(Item, CURRENT_REVISION).where(own)
        query = query.where(Revision.id > self.last_revision_id).order_by(col(Revision.id))
        new = db.exec(query.limit(most)).all()
        if new:
            self.index.add((revision_id, prompt) for revision_id, prompt in new if prompt)
            self.last_revision_id = max(revision_id for revision_id, _ in new)
        return len(new)


_IN_MEMORY: WeakKeyDictionary[Engine, dict[int, _Prompts]] = WeakKeyDictionary()


def _prompts_of(workspace: Workspace, project_id: int) -> _Prompts:
    projects = _IN_MEMORY.setdefault(workspace.engine, {})
    return projects.get(project_id) or projects.setdefault(project_id, _Prompts())


def read_all_prompts(
    workspace: Workspace, between_steps: Callable[[], None] = lambda: None
) -> None:
    """Ahead of the first check, which for a large project would take seconds."""
    with workspace.read() as db:
        project_ids = db.exec(select(Project.id)).all()
    for project_id in project_ids:
        added = _PROMPTS_A_STEP
        while added == _PROMPTS_A_STEP:
            between_steps()
            prompts = _prompts_of(workspace, project_id)
            with workspace.read() as db, prompts.lock:
                added = prompts.catch_up(db, project_id, _PROMPTS_A_STEP)


def lookalikes(
    workspace: Workspace, db: Session, project_id: int, prompt: str, *, besides: Collection[int]
) -> list[Lookalike]:
    """The most alike first, without retired items and those whose ids are in `besides`."""
    prompts = _prompts_of(workspace, project_id)
    found: list[Lookalike] = []
    with prompts.lock:
        prompts.catch_up(db, project_id)
        matches = prompts.index.similar(prompt)
        while len(found) < MOST_SHOWN and (some := list(islice(matches, 20))):
            standing = item_views(
                db,
                col(Revision.id).in_([match.key for match in some]),
                Item.status != ItemStatus.RETIRED,
                col(Item.id).not_in(besides),
            )
            items = {item.revision_id: item for item in standing}
            found += [Lookalike(items[m.key], m.similarity) for m in some if m.key in items]
    return found[:MOST_SHOWN]
