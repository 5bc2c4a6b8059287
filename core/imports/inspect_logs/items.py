"""Matching samples with the project's items, or adding them."""

from contextlib import suppress

from core.errors import InvalidInput
from core.imports.inspect_logs.samples import LoggedSample
from core.imports.item_index import IndexedItem, ItemIndex
from core.imports.values import TIER_NAMES, Vocabulary
from core.names import clean_name
from db.enums import Tier

_TIERS = Vocabulary(TIER_NAMES)


class SampleItems(ItemIndex):
    """The prompt decides, since most tasks just number their samples from 1. It edits no item."""

    def item_for(self, number: int, sample: LoggedSample) -> IndexedItem:
        prompt, id_ = sample.asked.prompt, _name(sample.id) or ""
        held = self._by_id.get(id_)
        if held and (held.prompt == prompt or (held.known and held.known.ever_asked(prompt))):
            return self.match(number, IndexedItem(id_, prompt, None, None))
        if self._known.with_prompt(prompt) or prompt in self._new_by_prompt:
            return self.match(number, IndexedItem("", prompt, None, None))
        tier = _TIERS.read(sample.tier or "")
        category = None
        with suppress(InvalidInput):  # A name that two categories have
            category = self._categories.path_of(_name(sample.category))
        new = IndexedItem("" if held else id_, prompt, Tier(tier) if tier else None, category)
        return self.match(number, new)


def _name(text: str | None) -> str | None:
    try:
        return clean_name(text or "", "name")
    except InvalidInput:
        return None
