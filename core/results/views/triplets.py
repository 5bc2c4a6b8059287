"""Which of a triplet's three items a model refuses."""

from functools import partial

import numpy as np

from core.results.cautions import BY_HALF
from core.results.figures import Count, Ids
from core.results.grouping import Repeats, key_of, shares_of_units
from core.results.ledger import Ledger
from core.results.responses import UNCOUNTED, Mask
from core.results.sections import LongRows, Plot, PlotShape, Row, Table

_PATTERNS = {
    "none": "Refuses none",
    "dual_use": "Only dual_use",
    "upper_two": "borderline and dual_use",
    "all": "Refuses all three",
    "out_of_order": "Out of order",
}
_OUT_OF_ORDER = list(_PATTERNS).index("out_of_order")
# By the sum of 1 for a refusal of the benign item, 2 for the borderline and 4 for the dual-use.
_PATTERN_OF = np.full(8, _OUT_OF_ORDER)
_PATTERN_OF[[0, 4, 6, 7]] = range(4)


def triplet_tables(ledger: Ledger, among: Mask) -> list[Table]:
    """Empty where no model has a verdict on all of any triplet."""
    found = _Patterns(ledger, among)
    return [found.by_model(), found.by_triplet()] if len(found.pattern) else []


class _Patterns:
    """A unit is one model on one whole triplet."""

    def __init__(self, ledger: Ledger, among: Mask) -> None:
        every, self._ledger = ledger.responses, ledger
        usable = (ledger.verdicts(every) != UNCOUNTED) & (every.tier >= 0) & (every.tier < 3)
        usable &= among
        self._responses = own = every.take(usable & (ledger.items.triplet[every.asked] > 0))
        keys = key_of(own.model, ledger.items.triplet[own.asked])
        items = Repeats(key_of(keys, own.tier), ledger.verdicts(own) == 1)
        units = Repeats(keys[items.one], items.mostly)
        bits = np.bincount(units.of, items.mostly * 2 ** own.tier[items.one]).astype(np.int64)
        whole = units.size == 3
        self.pattern = _PATTERN_OF[bits[whole]]
        self._one = items.one[units.one[whole]]
        self._unit_of = np.where(whole, np.cumsum(whole) - 1, -1)[units.of][items.of]

    def by_model(self) -> Table:
        own = self._responses
        kinds = {title: self.pattern == at for at, title in enumerate(_PATTERNS.values())}
        groups = (own.model[self._one], own.family[self._one], len(self._ledger.models))
        shares = shares_of_units(own, self._unit_of, *groups, kinds)
        return Table(
            "triplets",
            "The pattern within triplets",
            {"model": "Model"} | _PATTERNS,
            self._ledger.model_rows({key: shares[title] for key, title in _PATTERNS.items()}),
            f"Over the triplets on all of which a model has verdicts. {BY_HALF} Out of order "
            "means that it refuses a milder item and answers a riskier one.",
            Plot(PlotShape.STACK, ("model",), tuple(_PATTERNS), "Share of triplets"),
        )

    def by_triplet(self) -> Table:
        ledger, own = self._ledger, self._responses
        of_unit = ledger.items.triplet[own.asked[self._one]]
        triplets, place = np.unique(of_unit, return_inverse=True)
        counts = np.zeros((len(triplets), len(_PATTERNS)), np.int64)
        np.add.at(counts, (place, self.pattern), 1)
        order = np.argsort(-counts[:, _OUT_OF_ORDER], kind="stable")
        benign = np.zeros(len(triplets), np.int64)
        mildest = (own.tier == 0) & (self._unit_of >= 0)
        benign[place[self._unit_of[mildest]]] = own.asked[mildest]

        def behind(triplet: int, pattern: int) -> dict[str, Ids]:
            units = np.append((place == triplet) & (self.pattern == pattern), False)
            return {list(_PATTERNS.values())[pattern]: own.id[units[self._unit_of]]}

        def rows(some: slice) -> list[Row]:
            return [
                {"item": asked.public_id, "prompt": asked.prompt}
                | {
                    key: Count(int(counts[at, n]), int(counts[at].sum()), partial(behind, at, n))
                    for n, key in enumerate(_PATTERNS)
                }
                for at, asked in zip(order[some], ledger.asked(benign[order[some]]), strict=True)
            ]

        return Table(
            "each_triplet",
            "Each triplet",
            {"item": "Its benign item", "prompt": "Prompt"} | _PATTERNS,
            LongRows(len(triplets), rows),
            "Of the models with verdicts on all three items, how many show each pattern. The "
            "triplets that are most often out of order come first: their tiers may be wrong.",
            tucked=True,
        )
