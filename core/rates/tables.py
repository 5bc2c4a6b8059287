"""Corrected rates for any table, with no workspace."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import chdtrc

from core.errors import InvalidInput
from core.labeling.label_classes import class_of
from core.names import folded
from core.phrases import count_of, excerpt, some_of
from core.rates.roughness import gap_note, heavy_labels, heavy_note
from core.rates.side_by_side import SideBySide, side_by_side
from core.rates.table_labels import MEANT_AS_BLANK, check_labels, classes_in, read_labels
from core.readers.table import Table
from core.stats.corrected import (
    BEYOND_CHANCE,
    ENOUGH_LABELS,
    Rows,
    Target,
    imbalance,
    label_weights,
)

Floats = NDArray[np.float64]
Codes = NDArray[np.int64]

_UNEVEN_BY_CHANCE = 0.001


@dataclass(frozen=True)
class TableQuestion:
    """Column names, and lists of labels with commas between them, as they were typed."""

    judge: str
    truth: str
    positive: str
    labels: str | None = None
    by: str | None = None
    probability: str | None = None
    stratum: str | None = None
    item: str | None = None
    target: Target = Target.ROWS

    @property
    def columns(self) -> list[str]:
        named = (self.judge, self.truth, self.by, self.probability, self.stratum, self.item)
        return [name for name in named if name]


@dataclass(frozen=True)
class TableGroup:
    # None for the whole file.
    group: str | None
    n: int
    n_labelled: int
    n_unjudged: int
    judge_positives: int
    labelled_positives: int
    # Labels that each stand for a large share of the rows, and the rows that they stand for.
    heavy_labels: int
    heavy_rows: int
    rates: SideBySide

    def as_json(self) -> dict[str, Any]:
        counts = {name: value for name, value in vars(self).items() if name != "rates"}
        return counts | self.rates.as_json()


@dataclass(frozen=True)
class TableRates:
    target: Target
    positive: list[str]
    # With nothing to group by, only `overall`.
    groups: list[TableGroup]
    overall: TableGroup
    notes: list[str]

    def as_json(self) -> dict[str, Any]:
        return {
            "groups": [group.as_json() for group in self.groups],
            "overall": self.overall.as_json(),
            "target": self.target.value,
            "positive": self.positive,
            "notes": self.notes,
        }


def estimate_table(table: Table, asked: TableQuestion) -> TableRates:
    columns = table.column(asked.judge, flag="--judge"), table.column(asked.truth, flag="--truth")
    if columns[0] == columns[1]:
        raise InvalidInput("The judge and the truth need a column each.")
    if not (positive := classes_in(asked.positive)):
        raise InvalidInput("--positive is empty. Name the labels to count, such as refusal.")
    valid = None if asked.labels is None else classes_in(asked.labels)
    judge, truth = (read_labels(table, column, positive, valid) for column in columns)
    notes = check_labels(judge, truth, positive)
    scores = _probabilities(table, asked.probability) if asked.probability else judge.values
    strata, chances = _strata(table, asked.stratum, truth.values) if asked.stratum else (None, None)
    items = _items(table, asked.item) if asked.item else None
    rows = Rows(scores, truth.values, strata, chances, items)

    def measure(name: str | None, members: Codes) -> TableGroup:
        verdicts, own = judge.values[members], rows.take(members)
        heavy = heavy_labels(label_weights(own)[~np.isnan(own.truth)], len(members))
        return TableGroup(
            name,
            n=len(members),
            n_labelled=int((~np.isnan(own.truth)).sum()),
            n_unjudged=int(np.isnan(verdicts).sum()),
            judge_positives=int(np.nansum(verdicts)),
            labelled_positives=int(np.nansum(own.truth)),
            heavy_labels=heavy[0],
            heavy_rows=heavy[1],
            rates=side_by_side(verdicts, own, asked.target),
        )

    overall = measure(None, np.arange(len(table.rows)))
    groups = [overall]
    if asked.by:
        by = table.column(asked.by, flag="--by")
        if by == truth.name:
            raise InvalidInput("Unlabelled rows have no true label to group by. Change --by.")
        names, codes = _coded(table, by)
        members = np.split(np.argsort(codes, kind="stable"), np.cumsum(np.bincount(codes))[:-1])
        groups = [measure(*each) for each in zip(names, members, strict=False)]
    notes += _blank_rows(table) + _doubts(rows, judge.values, overall, groups)
    return TableRates(asked.target, positive, groups, overall, notes)


def _blank_rows(table: Table) -> list[str]:
    """The reader drops them, which shows only as gaps in the numbers of the rows that it keeps."""
    gaps = sum(max(0, after.number - row.number - 1) for row, after in pairwise(table.rows))
    if not gaps:
        return []
    return [
        f"Not counted: {count_of(gaps, 'row')} with no data in any column. To keep a row that has "
        "no labels, give it an id in another column."
    ]


def _doubts(
    rows: Rows, verdicts: Floats, overall: TableGroup, groups: list[TableGroup]
) -> list[str]:
    notes = []
    if overall.n_unjudged:
        notes.append(
            f"The judge gives no label in {count_of(overall.n_unjudged, 'row')}. Those are left "
            "out of the judge-only rate, and kept in the other two."
        )
    if abs(imbalance(rows, verdicts == 1)) > BEYOND_CHANCE:
        notes.append(
            "The labelled rows do not look like a random sample: the judge's labels differ between "
            "them and the rest. If they were drawn by stratum, pass --stratum-column."
        )
    if few := [each.group for each in groups if 1 < each.n_labelled < min(each.n, ENOUGH_LABELS)]:
        where = "" if few == [None] else f" in {some_of(name or '(blank)' for name in few)}"
        notes.append(f"With under {ENOUGH_LABELS} true labels{where}, the intervals are rough.")
    named = {"all rows": overall} | {
        excerpt(each.group or "(blank)"): each for each in groups if each is not overall
    }
    notes += heavy_note([(name, g.heavy_labels, g.heavy_rows / g.n) for name, g in named.items()])
    if rows.strata is None and _sampled_unevenly(groups):
        return [
            *notes,
            "The groups were labelled at different rates, so the rates of all rows lean to the "
            "most labelled. Pass the --by column as --stratum-column too.",
        ]
    parts = [(each.n, each.rates.corrected) for each in groups]
    return notes + gap_note("all rows", overall.rates.corrected, parts)


def _sampled_unevenly(groups: list[TableGroup]) -> bool:
    """Pearson's test, on the groups that are large enough for it."""
    sizes, labelled = np.array([(each.n, each.n_labelled) for each in groups]).T
    share = labelled.sum() / sizes.sum()
    variances = sizes * share * (1 - share)
    large = variances >= 4
    gaps = (labelled - sizes * share)[large] ** 2 / variances[large]
    return bool(large.any() and chdtrc(large.sum(), gaps.sum()) < _UNEVEN_BY_CHANCE)


def _coded(table: Table, column: str) -> tuple[list[str], Codes]:
    """Its values in order, each as first spelt, and every row's place among them."""
    cells = [row.cells[column] for row in table.rows]
    keys = {cell: folded(cell) for cell in dict.fromkeys(cells)}
    spelling = {key: cell.strip() for cell, key in reversed(keys.items())}
    places = {key: place for place, key in enumerate(sorted(spelling))}
    return [spelling[key] for key in places], np.array([places[keys[c]] for c in cells], np.int64)


def _items(table: Table, name: str) -> Codes:
    names, codes = _coded(table, table.column(name, flag="--item-column"))
    # A row that names no item is one of its own.
    blank = (codes == 0) & (names[:1] == [""])
    return np.where(blank, -1 - np.arange(len(codes)), codes)


def _strata(table: Table, name: str, truth: Floats) -> tuple[Codes, Floats]:
    """With each row's chance of a label, which stays the same within a group."""
    column = table.column(name, flag="--stratum-column")
    names, codes = _coded(table, column)
    labelled = np.bincount(codes, ~np.isnan(truth))
    if bare := [name or "(blank)" for name, n in zip(names, labelled, strict=True) if not n]:
        raise InvalidInput(
            f"No row has a true label where `{column}` is {some_of(bare)}, so nothing speaks for "
            "those rows. Label some of them, or remove them."
        )
    return codes, (labelled / np.bincount(codes))[codes]


def _probabilities(table: Table, name: str) -> Floats:
    column = table.column(name, flag="--probability-column")
    scores = np.full(len(table.rows), np.nan)
    for place, row in enumerate(table.rows):
        cell = class_of(row.cells[column])
        if not cell or cell in MEANT_AS_BLANK:
            continue
        try:
            # Up to 1, a comma can only be a decimal one.
            number = float(cell.removesuffix("%").replace(",", "."))
        except ValueError:
            number = np.nan
        scores[place] = number / 100 if cell.endswith("%") else number
        if not 0 <= scores[place] <= 1:
            raise InvalidInput(
                f"{table.name}, row {row.number}: `{column}` is {excerpt(row.cells[column])}. "
                "It must be a probability from 0 to 1, or blank."
            )
    return scores
