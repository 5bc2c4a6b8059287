"""Whether what a file adds or changes is fit to be an item."""

from collections.abc import Sequence
from dataclasses import replace

from core.errors import InvalidInput
from core.imports.item_plan import ItemPlan, PlannedItem
from core.imports.known_items import KnownItems
from core.items.content import Content, check_content
from core.names import folded

_CORRECT = "Correct the row, or remove it."


def check_finished(plan: ItemPlan, known: KnownItems) -> None:
    for items in plan.new:
        for item in items:
            _check(item)
        _check_different(items[0], [item.content for item in items])
    for item in plan.changed:
        _check(item)
        if item.known and item.content.prompt != item.known.view.content.prompt:
            _check_different(item, contents_after(plan, known, item))


def contents_after(plan: ItemPlan, known: KnownItems, item: PlannedItem) -> list[Content]:
    """Of the item, or of its whole triplet."""
    members = known.members(item.triplet or "")
    after = [plan.existing[m].content if m in plan.existing else m.view.content for m in members]
    return after or [item.content]


def _check(item: PlannedItem) -> None:
    # An item that came from a file of labels never had a prompt, and can still be given a tier.
    if not item.content.prompt and (item.known is None or item.known.view.prompt):
        empty = f"`{item.row.column}` is empty."
        item.row.place.refuse(empty, "Write the prompt, or remove the row.")
    check_fields(item, item.content)


def check_fields(item: PlannedItem, content: Content) -> None:
    """Every check of an item, except that it has a prompt."""
    try:
        check_content(content if content.prompt else replace(content, prompt="?"))
    except InvalidInput as error:
        item.row.place.refuse(str(error), _CORRECT)


def _check_different(item: PlannedItem, contents: Sequence[Content]) -> None:
    prompts = [content.prompt for content in contents if content.prompt]
    if len(prompts) > 1 and len(set(map(folded, prompts))) < len(prompts):
        item.row.place.refuse(
            "two of the triplet's prompts are the same.", "Change what sets each prompt's tier."
        )
