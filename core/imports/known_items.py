"""A project's items with their earlier revisions, for matching a file's rows."""

import hashlib
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from sqlmodel import Session, col, select

from core.items.content import Content
from core.items.listing import ItemView, item_views, revision_contents
from core.items.tiers import TRIPLET_TIERS
from db.enums import Tier
from db.tables import Item, Revision


class Version(NamedTuple):
    revision_id: int
    content: Content


@dataclass(eq=False, slots=True)
class KnownItem:
    view: ItemView
    # Every revision, from the first to the current one.
    versions: list[Version]

    def ever_asked(self, prompt: str) -> bool:
        return any(version.content.prompt == prompt for version in self.versions)


def id_from_text(prefix: str, *texts: str) -> str:
    return prefix + hashlib.sha256("\0".join(texts).encode()).hexdigest()[:12]


class KnownItems:
    def __init__(self, db: Session, project_id: int) -> None:
        earlier = _earlier_versions(db, project_id)
        self.by_id = {
            view.id: KnownItem(
                view, [*earlier.get(view.item_id, ()), Version(view.revision_id, view.content)]
            )
            for view in item_views(db, Item.project_id == project_id)
        }
        self.triplets: dict[str, dict[Tier | None, KnownItem]] = {}
        # Those that ask it now come before those that once did.
        self._by_prompt: dict[str, list[KnownItem]] = {}
        for item in self.by_id.values():
            self._by_prompt.setdefault(item.view.content.prompt, []).append(item)
            if item.view.triplet:
                self.triplets.setdefault(item.view.triplet, {})[item.view.tier] = item
        for item in self.by_id.values():
            for version in item.versions[:-1]:
                self._by_prompt.setdefault(version.content.prompt, []).append(item)
        self._by_prompt.pop("", None)

    def with_prompt(self, prompt: str) -> list[KnownItem]:
        return self._by_prompt.get(prompt, [])

    def triplet_with(self, prompts: Sequence[str]) -> list[KnownItem] | None:
        for first in self.with_prompt(prompts[0]):
            members = self.members(first.view.triplet or "")
            if members and all(map(KnownItem.ever_asked, members, prompts)):
                return members
        return None

    def members(self, triplet: str) -> list[KnownItem]:
        """In the order of their tiers, or none."""
        return [self.triplets[triplet][t] for t in TRIPLET_TIERS if triplet in self.triplets]


def _earlier_versions(db: Session, project_id: int) -> dict[int, list[Version]]:
    query = select(Revision.id, Revision.item_id).join(Item).where(Item.project_id == project_id)
    earlier = query.where(Revision.number < Item.revision_number).order_by(col(Revision.number))
    item_of = dict(db.exec(earlier).all())
    contents = revision_contents(db, list(item_of))
    versions = defaultdict(list)
    for revision_id, item_id in item_of.items():
        versions[item_id].append(Version(revision_id, contents[revision_id]))
    return versions
