"""Agreement between the raters of any table, with no workspace."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.agreement.figures import Measured, scores_json
from core.errors import InvalidInput
from core.labeling.label_classes import class_of
from core.names import folded
from core.phrases import excerpt, some_of
from core.readers.table import Row, Table
from core.spelling import loose
from core.stats import agreement
from core.stats.agreement import MISSING
from core.stats.classes import ClassScore, class_scores
from core.stats.estimate import Estimate, Undefined

MAX_RATINGS = 200_000_000
# More than this is a column of free text, and no set of labels.
MAX_CLASSES_SCORED = 100
_MEANT_AS_MISSING = ("na", "n/a", "#n/a", "nan", "null", "-")


@dataclass(frozen=True)
class TableAgreement:
    raters: tuple[str, ...]
    labels: tuple[str, ...]
    n: int
    invalid: int
    percent_agreement: float | None
    percent_interval: Estimate | Undefined
    coefficients: dict[str, Estimate | Undefined]
    # By label. Only where the second of two raters is the truth.
    scores: dict[str, ClassScore] | None
    # What may make the figures other than was meant.
    notes: list[str]

    def as_json(self) -> dict[str, Any]:
        return {
            "n": self.n,
            "invalid": self.invalid,
            "percent_agreement": self.percent_agreement,
            "percent_agreement_interval": self.percent_interval.as_json(),
            **{name: value.as_json() for name, value in self.coefficients.items()},
            "raters": list(self.raters),
            "labels": list(self.labels),
            **({} if self.scores is None else {"classes": scores_json(self.scores)}),
        }


class _Classes:
    """Gives each label a code. With `valid` labels, any other is counted and is missing."""

    def __init__(self, valid: Sequence[str] | None) -> None:
        self.codes: dict[str, int] = {}
        for name in filter(None, map(class_of, valid or ())):
            self.codes.setdefault(name, len(self.codes))
        self.invalid: Counter[str] = Counter()
        self.closed = valid is not None
        self._classes: dict[str, str] = {}

    def code(self, label: str) -> int:
        if label not in self._classes:
            self._classes[label] = class_of(label)
        name = self._classes[label]
        if not name:
            return MISSING
        if self.closed and name not in self.codes:
            self.invalid[name] += 1
            return MISSING
        return self.codes.setdefault(name, len(self.codes))


def agree_wide(
    table: Table, raters: Sequence[str], labels: Sequence[str] | None, *, truth: bool = False
) -> TableAgreement:
    """One column per rater. With `truth`, the first of two is scored against the second."""
    columns = [table.column(rater) for rater in raters]
    if len(columns) < 2 or len(set(columns)) < len(columns):
        raise InvalidInput("Name two columns or more, each of them once.")
    classes = _Classes(labels)
    codes = [[classes.code(row.cells[column]) for column in columns] for row in table.rows]
    ratings = np.array(codes, np.int64).reshape(-1, len(columns))
    return _measure(ratings, columns, classes, truth=truth)


def agree_long(
    table: Table,
    item: str,
    rater: str,
    label: str,
    labels: Sequence[str] | None,
    only: Sequence[str] = (),
) -> TableAgreement:
    """One row per label. `only` narrows it to some raters."""
    item = table.column(item, flag="--item-column")
    rater = table.column(rater, flag="--rater-column")
    label = table.column(label, flag="--label-column")
    if len({item, rater, label}) < 3:
        raise InvalidInput("The item, the rater and the label need a column each.")
    classes = _Classes(labels)
    items: dict[str, int] = {}
    raters: dict[str, tuple[int, str]] = {}
    given: dict[tuple[int, int], tuple[int, int]] = {}
    for row in _rows_by(table, rater, only):
        item_name, rater_name = row.cells[item].strip(), row.cells[rater].strip()
        if not row.cells[label].strip():
            continue
        if not item_name or not rater_name:
            raise InvalidInput(
                f"{table.name}, row {row.number}: `{rater if item_name else item}` is empty, "
                "so its label belongs nowhere. Fill it in, or remove the row."
            )
        place = (
            items.setdefault(item_name, len(items)),
            raters.setdefault(folded(rater_name), (len(raters), rater_name))[0],
        )
        code = classes.code(row.cells[label])
        if code == MISSING:
            continue
        earlier_code, earlier_row = given.setdefault(place, (code, row.number))
        if earlier_code != code:
            raise InvalidInput(
                f"{table.name}, rows {earlier_row} and {row.number}: {excerpt(rater_name)} gives "
                f"{excerpt(item_name)} two different labels. Keep one of them."
            )
    if len(items) * len(raters) > MAX_RATINGS:
        raise InvalidInput(
            f"{table.name} has {len(items):,} items and {len(raters):,} raters, and their product "
            f"may be {MAX_RATINGS:,} at most. Check --item-column and --rater-column."
        )
    codes = np.full((len(items), len(raters)), MISSING, np.int64)
    for place, (code, _) in given.items():
        codes[place] = code
    return _measure(codes, [name for _, name in raters.values()], classes)


def _rows_by(table: Table, column: str, raters: Sequence[str]) -> list[Row]:
    if not raters:
        return table.rows
    found = {folded(row.cells[column]) for row in table.rows}
    wanted = set(map(folded, raters))
    if unknown := sorted(wanted - found):
        raise InvalidInput(
            f"No rater `{excerpt(unknown[0])}` in {table.name}. Found: {some_of(sorted(found))}."
        )
    return [row for row in table.rows if folded(row.cells[column]) in wanted]


def _doubts(codes: NDArray[np.int64], classes: _Classes) -> list[str]:
    notes = []
    if classes.invalid:
        notes.append(f"Left out as invalid: {some_of(classes.invalid)}.")
    # Only a blank is missing, which surprises those whose tools write NA for it.
    if gaps := [label for label in classes.codes if label in _MEANT_AS_MISSING]:
        notes.append(
            f"Counted as labels: {some_of(gaps)}. To leave them out, name the others in --labels."
        )
    words = [label for label in classes.codes if any(map(str.isalpha, label))]
    spellings = Counter(map(loose, words))
    if alike := [label for label in words if spellings[loose(label)] > 1]:
        notes.append(f"Counted as different labels, though spelt alike: {some_of(alike)}.")
    used = [set(np.unique(column)) - {MISSING} for column in codes.T]
    if len(used) > 1 and all(used) and sum(map(len, used)) == len(set().union(*used)):
        notes.append("No label is used by two raters. Check that they spell the labels alike.")
    return notes


def _measure(
    codes: NDArray[np.int64], raters: Sequence[str], classes: _Classes, *, truth: bool = False
) -> TableAgreement:
    table, notes = Measured(codes, len(classes.codes), design={}), _doubts(codes, classes)
    coefficients = {"cohen_kappa": table.cohen_kappa()} if len(raters) == 2 else {}
    # Only named labels have an order.
    if len(raters) == 2 and classes.closed:
        coefficients |= table.weighted_kappas()
    scores = None
    if truth and table.classes > MAX_CLASSES_SCORED:
        notes.append(
            f"There are {table.classes:,} different labels, so precision and recall are left out. "
            "Name the valid ones in --labels."
        )
    elif truth:
        scores = dict(zip(classes.codes, class_scores(codes, classes=table.classes), strict=True))
    return TableAgreement(
        raters=tuple(raters),
        labels=tuple(classes.codes),
        n=agreement.rated_items(codes),
        invalid=classes.invalid.total(),
        percent_agreement=agreement.percent_agreement(codes),
        percent_interval=table.percent_agreement(),
        coefficients=coefficients | table.for_any_number(),
        scores=scores,
        notes=notes,
    )
