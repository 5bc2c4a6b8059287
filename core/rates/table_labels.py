"""A table's judge and truth columns, read as positive, not positive or missing."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from core.errors import InvalidInput
from core.labeling.label_classes import class_of
from core.phrases import count_of, some_of
from core.readers.table import Table
from core.spelling import loose

# What R, pandas, SQL, Stata and spreadsheets write for a blank.
MEANT_AS_BLANK = frozenset({"na", "n/a", "#n/a", "<na>", "nan", "null", "\\n", "-", ".", "?"})


@dataclass(frozen=True)
class LabelColumn:
    name: str
    # 1, 0, or NaN where there is no label.
    values: NDArray[np.float64]
    used: Counter[str]
    # Cells that hold something, and are read as blank.
    dropped: Counter[str]


def classes_in(names: str) -> list[str]:
    return list(dict.fromkeys(filter(None, map(class_of, names.split(",")))))


def read_labels(
    table: Table, column: str, positive: Sequence[str], valid: Sequence[str] | None
) -> LabelColumn:
    cells = [row.cells[column] for row in table.rows]
    used: Counter[str] = Counter()
    dropped: Counter[str] = Counter()
    values = {}
    for cell, count in Counter(cells).items():
        label = class_of(cell)
        # Read as a label, NA would make every unlabelled row a negative one.
        is_label = label not in MEANT_AS_BLANK if valid is None else label in valid
        values[cell] = np.nan
        if label and (is_label or label in positive):
            used[label] += count
            values[cell] = float(label in positive)
        elif label:
            dropped[label] += count
    return LabelColumn(column, np.array([values[cell] for cell in cells], float), used, dropped)


def check_labels(judge: LabelColumn, truth: LabelColumn, positive: Sequence[str]) -> list[str]:
    """Refuses what is surely a slip. Gives notes on what may be one."""
    found = " ".join(f"`{c.name}` has: {some_of(c.used) or 'nothing'}." for c in (judge, truth))
    everything = judge.used + truth.used
    absent = [label for label in positive if label not in everything]
    # With one label throughout, the rate may really be 0.
    if len(absent) == len(positive) and len(everything) > 1:
        raise InvalidInput(f"No row has the label {some_of(absent)}. {found} Check --positive.")
    unshared = bool(judge.used and truth.used) and judge.used.keys().isdisjoint(truth.used)
    without = [c for c in (judge, truth) if c.used.keys().isdisjoint(positive)]
    # One that is named and absent may be the other column's, in a sample that holds none.
    if unshared and not absent and any(len(column.used) > 1 for column in without):
        raise InvalidInput(
            f"The two columns share no label, and --positive names none of `{without[0].name}`. "
            f"{found} Name the positive labels of both."
        )

    notes = [
        f"Read as blank in `{column.name}`, in {count_of(column.dropped.total(), 'row')}: "
        f"{some_of(column.dropped)}. To count one as a label, name it and the others in --labels."
        for column in (judge, truth)
        if column.dropped
    ]
    if absent:
        notes.append(f"In --positive, but in no row: {some_of(absent)}.")
    others = [label for label in everything if label not in positive]
    spellings = {loose(label) for label in positive if any(map(str.isalpha, label))}
    if alike := [label for label in others if loose(label) in spellings]:
        notes.append(f"Counted as not positive, though spelt like a positive: {some_of(alike)}.")
    for column, other in ((judge, truth), (truth, judge)):
        own = [label for label in others if label not in other.used and label not in alike]
        if own and other.used:
            notes.append(f"Only in `{column.name}`, and counted as not positive: {some_of(own)}.")
    return notes
