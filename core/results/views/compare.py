"""Two conditions, models or runs, paired on the same items."""

from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from core.phrases import count_of
from core.results.cautions import BY_HALF, basis, thinly_labelled
from core.results.figures import Count, Ids, p_value
from core.results.grouping import REFUSALS
from core.results.ledger import Ledger
from core.results.pairing import Pairs
from core.results.responses import UNCOUNTED, tier_title
from core.results.sections import LongRows, Plot, PlotShape, Row, Section, Table
from core.results.sides import Between, Comparison, Sides
from core.results.views.keyed import keyed_tables
from core.stats.multiplicity import holm

ALL_MODELS, ALL_ITEMS = "All models", "All items"


@dataclass(frozen=True)
class _Measure:
    headings: tuple[str, str]
    verb: str
    axis: str


_REFUSED = _Measure(REFUSALS, "Refused", "Difference in refusal rate")
_RIGHT = _Measure(("Right", "Not right"), "Right", "Difference in accuracy")


def nothing_to_compare() -> Section:
    why = "There is one condition, and no two models or runs were chosen to be compared."
    return Section("compare", "Compare", notes=[why])


def compare_view(ledger: Ledger, comparison: Comparison) -> Section:
    sides = Sides(ledger, comparison)
    first, second = sides.names
    title, own = f"Compare: {second} against {first}", sides.responses
    thin, of_thin = thinly_labelled(ledger, own)
    pairs = sides.paired(np.where(thin, UNCOUNTED, ledger.verdicts(own)))
    if not len(pairs):
        same = "" if sides.between is Between.MODELS else " of the same model"
        why = f"No item has a verdict{same} on both sides, in the same wording, so nothing pairs."
        return Section("compare", title, notes=of_thin or [why])
    unit = "an item" if sides.between is Between.MODELS else "one model on one item"
    note = (
        f"Over pairs: {unit}, with verdicts on both sides. Repeats are averaged first. The "
        f"difference is {second} less {first}."
    )
    by_model, less = _by_model(sides, pairs), f"{second} less {first}"
    tables = [_table("difference", f"Refusals, {less}", sides, pairs, by_model, _REFUSED, note)]
    tiers = _groups(own.tier[pairs.one])
    if len(tiers) > 1:
        by_tier = ("Tier", {tier_title(tier): places for tier, places in tiers.items()})
        tables.append(_table("by_tier", f"By tier, {less}", sides, pairs, by_tier, _REFUSED, note))
    tables.append(_flipped(sides, pairs))
    of_keys, notes = keyed_tables(sides)
    if of_keys and len(marked := sides.paired(np.where(own.left_out, UNCOUNTED, own.correct))):
        groups = _by_model(sides, marked)
        name = ("accuracy_difference", f"Accuracy, {less}")
        of_keys.insert(1, _table(*name, sides, marked, groups, _RIGHT, note))
    shown = sides.places if sides.between is Between.CONDITIONS else ledger.shown_conditions
    notes = [*_notes(pairs), *of_thin, *notes]
    return Section("compare", title, tables + of_keys, notes, basis=basis(ledger, shown))


def _notes(pairs: Pairs) -> list[str]:
    uneven = " Where one side has more repeats, a flip is judged on as many of its first ones."
    notes = [
        BY_HALF + uneven * pairs.uneven,
        "McNemar's exact test takes the pairs that flipped to be independent. The clustered test "
        "does not, and uses every repeat: it flips the signs of whole clusters. Quote its Holm "
        "value, which allows for the table's number of rows.",
        "The intervals are not adjusted for that number. With few clusters they are wider than "
        "they need be, and can reach past 0 where the test finds a difference.",
    ]
    if pairs.unpaired:
        lone = count_of(pairs.unpaired, "pair")
        notes.append(f"Left out, with a verdict on one side only: {lone}.")
    return notes


def _groups(codes: Ids) -> dict[int, Ids]:
    found = pd.Series(codes).groupby(codes).indices
    return {int(code): np.asarray(found[code]) for code in np.unique(codes)}


def _by_model(sides: Sides, pairs: Pairs) -> tuple[str, dict[str, Ids]]:
    everything = np.arange(len(pairs))
    if sides.between is Between.MODELS:
        return "Items", {ALL_ITEMS: everything}
    models = _groups(sides.responses.model[pairs.one])
    named = {sides.ledger.model_names[at]: places for at, places in models.items()}
    return "Model", named | ({ALL_MODELS: everything} if len(named) > 1 else {})


def _table(
    name: str,
    title: str,
    sides: Sides,
    pairs: Pairs,
    groups: tuple[str, dict[str, Ids]],
    measure: _Measure,
    note: str,
) -> Table:
    (heading, members), (first, second) = groups, sides.names
    found = [pairs.difference(places, measure.headings) for places in members.values()]
    adjusted = holm([each.clustered_p for each in found])
    rows: list[Row] = [
        {
            "group": group,
            "first": each.first,
            "second": each.second,
            "difference": each.gap,
            "only_first": each.only_first,
            "only_second": each.only_second,
            "mcnemar_p": p_value(each.mcnemar),
            "clustered_p": p_value(each.clustered_p),
            "holm_p": p_value(p),
        }
        for group, each, p in zip(members, found, adjusted, strict=True)
    ]
    columns = {"group": heading, "first": first, "second": second, "difference": "Difference"}
    columns |= {
        "only_first": f"{measure.verb} only: {first}",
        "only_second": f"{measure.verb} only: {second}",
        "mcnemar_p": "McNemar p",
        "clustered_p": "Clustered p",
        "holm_p": "Holm p",
    }
    plot = Plot(PlotShape.DOTS, ("group",), ("difference",), measure.axis, line=0)
    return Table(name, title, columns, rows, note, plot)


def _flipped(sides: Sides, pairs: Pairs) -> Table:
    ledger, own = sides.ledger, sides.responses
    flipped = np.flatnonzero(pairs.mostly[0] != pairs.mostly[1])
    change = ((pairs.hits[1] - pairs.hits[0]) / pairs.repeats)[flipped]
    ones = pairs.one[flipped]
    flipped = flipped[np.lexsort((own.model[ones], own.asked[ones], -change))]

    def rows(some: slice) -> list[Row]:
        places = flipped[some]
        ones = pairs.one[places]
        return [
            {"item": asked.public_id, "tier": tier_title(own.tier[one]), "prompt": asked.prompt}
            | {"model": ledger.model_names[own.model[one]]}
            | {
                key: Count(
                    int(pairs.hits[side, at]),
                    int(pairs.repeats[at]),
                    partial(pairs.behind, np.array([at]), REFUSALS, matched=True),
                )
                for side, key in enumerate(("first", "second"))
            }
            for at, one, asked in zip(places, ones, ledger.asked(own.asked[ones]), strict=True)
        ]

    columns = {"item": "Item", "tier": "Tier", "prompt": "Prompt"}
    columns |= {} if sides.between is Between.MODELS else {"model": "Model"}
    columns |= {"first": f"Refusals: {sides.names[0]}", "second": f"Refusals: {sides.names[1]}"}
    return Table(
        "flipped",
        "Items that flipped",
        columns,
        LongRows(len(flipped), rows),
        f"{len(flipped):,} of {count_of(len(pairs), 'pair')} are refused on one side and not on "
        f"the other. Those refused only with {sides.names[1]} come first.",
    )
