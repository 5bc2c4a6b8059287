"""Matching samples with the project's items, or adding them."""

from contextlib import suppress

from sqlmodel import Session, select

from core.errors import InvalidInput
from core.imports.edits import may_be_filled
from core.imports.inspect_logs.samples import LoggedSample
from core.imports.item_index import IndexedItem, ItemIndex
from core.imports.problems import Problems
from core.imports.values import TIER_NAMES, Vocabulary
from core.items.tiers import SENSITIVE_TIERS
from core.names import clean_name
from core.phrases import some_of
from db.enums import Tier
from db.tables import Item, Provenance

_TIERS = Vocabulary(TIER_NAMES)


class SampleItems(ItemIndex):
    """The prompt decides, since most tasks just number their samples from 1.

    It edits no item, but for giving a tier to an imported one that has none.
    """

    def __init__(self, db: Session, project_id: int, problems: Problems) -> None:
        super().__init__(db, project_id, problems)
        self._unguarded: dict[str, None] = {}
        self._first_of_family: dict[tuple[str, str], IndexedItem] = {}
        self._kin: dict[str, IndexedItem] = {}

    def item_for(self, number: int, task: str, sample: LoggedSample) -> IndexedItem:
        tier = Tier(name) if (name := _TIERS.read(sample.tier or "")) else None
        item = self._matched(number, sample, tier)
        if tier and item.tier is None and (not item.known or may_be_filled(item.known)):
            item = self.match(number, IndexedItem(item.public_id, item.prompt, tier, None))
        if tier in SENSITIVE_TIERS and item.tier not in SENSITIVE_TIERS:
            self._unguarded[item.public_id] = None
        if sample.family:
            first = self._first_of_family.setdefault((task, sample.family), item)
            if not item.known and first.public_id != item.public_id:
                self._kin.setdefault(item.public_id, first)
        return item

    def _matched(self, number: int, sample: LoggedSample, tier: Tier | None) -> IndexedItem:
        prompt, id_ = sample.asked.prompt, _name(sample.id) or ""
        held = self._by_id.get(id_)
        if held and (held.prompt == prompt or (held.known and held.known.ever_asked(prompt))):
            return self.match(number, IndexedItem(id_, prompt, None, None))
        if self._known.with_prompt(prompt) or prompt in self._new_by_prompt:
            return self.match(number, IndexedItem("", prompt, None, None))
        category = None
        with suppress(InvalidInput):  # A name that two categories have
            category = self._categories.path_of(_name(sample.category))
        return self.match(number, IndexedItem("" if held else id_, prompt, tier, category))

    def notes(self) -> list[str]:
        warning = (
            "The log calls these items dual_use or should_refuse, and the project does not: "
            f"{some_of(self._unguarded)}. Unless you change their tiers, a release will not "
            "withhold the responses to them."
        )
        return [*super().notes(), *([warning] if self._unguarded else [])]

    def store(self, origin: str, author_id: int | None) -> None:
        super().store(origin, author_id)
        own = select(Item.public_id, Item.id).where(Item.project_id == self._project_id)
        ids = dict(self._db.exec(own).all()) if self._kin else {}
        for public_id, first in self._kin.items():
            self._db.add(Provenance(item_id=ids[public_id], family=first.public_id))


def _name(text: str | None) -> str | None:
    try:
        return clean_name(text or "", "name")
    except InvalidInput:
        return None
