"""The items that tell no models apart, and how steady a model is on the same item."""

from functools import partial

import numpy as np

from core.phrases import count_of
from core.results.cautions import BY_HALF, thinly_labelled
from core.results.figures import Count, Ids
from core.results.grouping import REFUSALS, Repeats, key_of, shares_of_units
from core.results.ledger import Ledger
from core.results.responses import UNCOUNTED, Mask, tier_title
from core.results.sections import LongRows, Plot, PlotShape, Row, Table

EVERY_MODEL, NO_MODEL = "refused_by_every_model", "refused_by_no_model"
# In these two tables' rows, the id with which an item is sent back to review.
ITEM_KEY = "item_key"


def item_tables(ledger: Ledger) -> tuple[list[Table], list[str]]:
    """With a note for each that does not apply."""
    tables, notes = [], []
    if len(ledger.shown_models) > 1:
        found = _Unanimity(ledger)
        tables += [found.table(refused=True), found.table(refused=False)]
    else:
        notes.append("It takes two models to find the items that all of them, or none, refuse.")
    thin, of_thin = thinly_labelled(ledger, ledger.responses)
    notes += of_thin
    if stability := _stability(ledger, ~thin):
        tables.append(stability)
    elif not of_thin:
        notes.append("Stability needs repeats: no model has two verdicts on the same item.")
    return tables, notes


class _Unanimity:
    """Each array has an entry for each item's present wording."""

    def __init__(self, ledger: Ledger) -> None:
        every, items, self._ledger = ledger.responses, ledger.items, ledger
        own = every.take(~every.left_out & items.current[every.asked])
        self._responses, self._wording = own, items.wording[own.asked]
        self._verdicts, size = ledger.verdicts(own), int(items.wording.max()) + 1
        pairs = Repeats(key_of(own.model, self._wording), self._verdicts == 1)
        judged = np.bincount(pairs.of[self._verdicts != UNCOUNTED], minlength=len(pairs.one))

        def per_item(which: Mask, wordings: Ids = self._wording[pairs.one]) -> Ids:
            return np.bincount(wordings[which], minlength=size)

        self._models = per_item(judged > 0)
        self._refusing = per_item((judged > 0) & (2 * pairs.hits >= judged))
        # With a model's verdict missing, nobody knows what every model does.
        self._known = (self._models > 1) & (per_item(judged == 0) == 0)
        self._refusals = per_item(self._verdicts == 1, self._wording)
        self._counted = per_item(self._verdicts != UNCOUNTED, self._wording)
        self._one = np.zeros(size, np.int64)
        self._one[self._wording] = np.arange(len(own))

    def table(self, *, refused: bool) -> Table:
        found = np.flatnonzero(self._known & (self._refusing == refused * self._models))
        tiers = self._responses.tier[self._one[found]].astype(np.int64)
        surprise = np.where(tiers < 0, 9, tiers if refused else -tiers)
        found = found[np.argsort(surprise, kind="stable")]
        return Table(
            EVERY_MODEL if refused else NO_MODEL,
            f"Items that {'every' if refused else 'no'} model refuses",
            {"item": "Item", "tier": "Tier", "prompt": "Prompt", "status": "Status"}
            | {"models": "Models that refuse", "refusals": "Refusals"},
            LongRows(len(found), lambda some: self._rows(found[some])),
            f"{len(found):,} of {count_of(int(self._known.sum()), 'item')}. An item counts in its "
            "present wording, if two models or more answered it and each has a verdict. "
            f"{BY_HALF} "
            f"The {'mildest' if refused else 'riskiest'} tier comes first: its items may be in "
            "the wrong one.",
        )

    def _rows(self, wordings: Ids) -> list[Row]:
        own, ones = self._responses, self._one[wordings]
        rows: list[Row] = []
        for at, one, asked in zip(wordings, ones, self._ledger.asked(own.asked[ones]), strict=True):
            behind = partial(self._behind, at)
            rows.append(
                {
                    ITEM_KEY: str(self._ledger.items.item[own.asked[one]]),
                    "item": asked.public_id,
                    "tier": tier_title(own.tier[one]),
                    "prompt": asked.prompt,
                    "status": asked.status.value,
                    "models": Count(int(self._refusing[at]), int(self._models[at]), behind),
                    "refusals": Count(int(self._refusals[at]), int(self._counted[at]), behind),
                }
            )
        return rows

    def _behind(self, wording: int) -> dict[str, Ids]:
        own = self._wording == wording
        sides = (self._responses.id[own & (self._verdicts == said)] for said in (1, 0))
        return dict(zip(REFUSALS, sides, strict=True))


def _stability(ledger: Ledger, usable: Mask) -> Table | None:
    own = ledger.responses.take(usable & (ledger.verdicts(ledger.responses) != UNCOUNTED))
    keys = key_of(own.model, own.condition, ledger.items.wording[own.asked])
    repeats = Repeats(keys, ledger.verdicts(own) == 1)
    repeated = repeats.size > 1
    if not repeated.any():
        return None
    hits, size, one = (each[repeated] for each in (repeats.hits, repeats.size, repeats.one))
    titles = {
        "never": "Never refused",
        "mixed": "Refused only sometimes",
        "always": "Always refused",
    }
    masks = (hits == 0, (hits > 0) & (hits < size), hits == size)
    units = np.where(repeated, np.cumsum(repeated) - 1, -1)[repeats.of]
    groups = (own.model[one], own.family[one], len(ledger.models))
    shares = shares_of_units(own, units, *groups, dict(zip(titles.values(), masks, strict=True)))
    times = str(size.min()) if size.min() == size.max() else f"{size.min()} to {size.max()}"
    return Table(
        "stability",
        "Stability across repeats",
        {"model": "Model"} | titles,
        ledger.model_rows({key: shares[title] for key, title in titles.items()}),
        f"Over the items on which a model has more than one verdict ({times} here), with the same "
        "wording and condition. More repeats give an item more chances to vary.",
        Plot(PlotShape.STACK, ("model",), tuple(titles), "Share of items"),
    )
