"""Bronze items for tests of what comes after the filter."""

from core.filtering.promotion import promote
from core.items.listing import list_items
from core.items.retiring import retire
from core.runs.request import ItemChoice
from db.enums import Tier
from tests.support.generating import sentence


def item_asking(forge, prompt):
    return next(each for each in list_items(*forge.scope) if each.prompt == prompt)


def promote_variants(forge, *numbers, into="First"):
    """Varies the seed s0 into these sentences, and any other benign item into new ones."""
    forge.plant(*map(sentence, numbers), items=ItemChoice(tiers=(Tier.BENIGN,)))
    promote(*forge.pool, into)
    return [item_asking(forge, sentence(number)) for number in numbers]


def retire_seed(forge):
    retire(*forge.scope, [item_asking(forge, sentence(0)).item_id])
