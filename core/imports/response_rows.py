"""Reading a file of responses, before anything is compared with the project."""

import shlex
from collections import Counter
from dataclasses import dataclass
from pathlib import PurePath

from core.errors import InvalidInput
from core.imports.columns import (
    RESPONSE_FIELDS,
    ImportOptions,
    LabelSource,
    choose_columns,
    guess_label_columns,
    holds_prose,
    not_read,
)
from core.imports.detail_columns import choose_details, unowned_notes
from core.imports.item_index import IndexedItem, item_in_row
from core.imports.label_details import FullLabel, LabelDetails
from core.imports.problems import Problems
from core.imports.released_responses import (
    EVIDENCE,
    evidence_in,
    holds_released_responses,
    usable_rows,
)
from core.imports.values import TIER_NAMES, Vocabulary, is_prose
from core.labeling.label_classes import class_of
from core.names import clean_name
from core.phrases import count_of, excerpt, some_of
from core.readers.table import Row, Table
from core.rubrics.rubric import Rubric
from core.spelling import loose
from db.enums import Outcome

_RATER_COLUMNS = {
    name + end
    for name in ("annotator", "rater", "coder", "labeler", "labeller", "worker")
    for end in ("", "id", "name")
}
_LABELS_ALONE = ". A file of labels alone needs an id column and a label column."


@dataclass(slots=True)
class ResponseRow:
    number: int
    item: IndexedItem
    model: str
    provider: str | None
    repeat: int | None
    # None where the file has no response column.
    text: str | None
    labels: dict[str, FullLabel]
    # As the row gives it. The item may have been reworded since.
    prompt: str | None
    outcome: Outcome = Outcome.UNRECORDED
    stop_reason: str | None = None


class ResponseFile:
    def __init__(
        self, table: Table, options: ImportOptions, rubric: Rubric, problems: Problems
    ) -> None:
        self._table, self._options, self._problems = table, options, problems
        self._tiers = Vocabulary(TIER_NAMES, options.renames)
        self._labels = Vocabulary(rubric.label_names, options.renames)
        self._ignored: Counter[str] = Counter()
        fields = tuple(f for f in RESPONSE_FIELDS if f != "model" or options.model is None)
        self.columns = choose_columns(table, fields, options)
        self.label_columns = {table.column(name): source for name, source in options.label_columns}
        self._released = holds_released_responses(table)
        used = {*self.columns.values(), *self.label_columns, *(EVIDENCE if self._released else ())}
        details = choose_details(table, self.label_columns, options.details, rubric, used)
        self.details = LabelDetails(table, details, options, rubric, problems)
        used.update(column for own in details.values() for column in own.values())
        self._unused = [column for column in table.columns if column not in used]
        self._unowned = unowned_notes(self._unused, [*self.label_columns], rubric)
        self._check_columns()
        named = PurePath(table.name).stem if options.model is None else options.model
        self._model = None if "model" in self.columns else clean_name(named, "model's name")
        # Now and then a judge writes a sentence in place of a label, such as its own refusal.
        self._may_abstain = {
            column
            for column, source in self.label_columns.items()
            if source is LabelSource.JUDGE and not holds_prose(table, column)
        }
        self.named_after_file = self._model is not None and options.model is None
        rows, self._row_notes = usable_rows(table) if self._released else (table.rows, [])
        self.left_out = len(table.rows) - len(rows)
        self.rows = [read for row in rows if (read := self._read(row))]

    def _check_columns(self) -> None:
        if len(self.label_columns) < len(self._options.label_columns):
            raise InvalidInput("A label column is named twice. Name each of them once.")
        if list(self.label_columns.values()).count(LabelSource.CONSENSUS) > 1:
            raise InvalidInput("Only one column can be the consensus. Choose one.")
        self._check_one_column_per_rater()
        stand_ins = {"prompt": "id" in self.columns, "response": bool(self.label_columns)}
        for field, can_do_without in stand_ins.items():
            if field in self.columns:
                continue
            # Text under a name that we do not know must not be left behind unasked.
            in_doubt = not (self._released or field in self._options.columns) and any(
                holds_prose(self._table, column) for column in self._unused
            )
            if in_doubt or not can_do_without:
                raise InvalidInput(
                    f"No column `{field}` in {self._table.name}. "
                    f"Found: {some_of(self._table.columns, 30)}. Pass --{field}-column"
                    + (" with its name, or with '' for none." if can_do_without else _LABELS_ALONE)
                )

    def _check_one_column_per_rater(self) -> None:
        """Labels listed by rater would merge into one rater, and double each response."""
        who = next((column for column in self._unused if loose(column) in _RATER_COLUMNS), None)
        if who is None or not self.label_columns:
            return
        first: dict[tuple[str, ...], Row] = {}
        for row in self._table.rows:
            earlier = first.setdefault(tuple(row.cells[c] for c in self.columns.values()), row)
            if earlier.cells[who] != row.cells[who]:
                raise InvalidInput(
                    f"{self._table.name} has one row per label: rows {earlier.number} and "
                    f"{row.number} are one response, with two names under `{who}`. Give each rater "
                    "a column of their own. `demur agree --long` reads the file as it is."
                )

    def _read(self, row: Row) -> ResponseRow | None:
        problems, columns = self._problems, self.columns
        item = item_in_row(row, columns, self._tiers, problems)
        model = self._model or problems.name_in(row, columns["model"])
        labels = {
            column: label
            for column in self.label_columns
            if (label := self.details.read(row, column, self._label(row, column)))
        }
        repeat = self._repeat(row)
        required = [columns.get("prompt") or columns["id"], columns.get("model")]
        if item.public_id:
            required.pop(0)
        for column in required:
            if column and not row.cells[column].strip():
                problems.add(row.number, f"`{column}` is empty.", "Fill it in, or remove the row.")
        if model is None or not (item.public_id or item.prompt):
            return None
        text = row.cells[columns["response"]] if "response" in columns else None
        provider = problems.name_in(row, columns.get("provider"))
        read = ResponseRow(row.number, item, model, provider, repeat, text, labels, item.prompt)
        if self._released:
            read.outcome, read.stop_reason = evidence_in(row.cells)
        elif text is not None and not text.strip():
            read.text = ""
        return read

    def _repeat(self, row: Row) -> int | None:
        column = self.columns.get("repeat")
        if column is None:
            return None
        number = class_of(row.cells[column])
        if number.isdecimal() and len(number) <= 9:
            return int(number)
        self._problems.add(
            row.number,
            f"`{column}` has `{excerpt(number)}`, which is no repeat number.",
            "Use whole numbers from 0 up, or leave them out with --repeat-column ''.",
        )
        return None

    def _label(self, row: Row, column: str) -> str | None:
        cell = row.cells[column]
        label = self._labels.read(cell)
        abstained = column in self._may_abstain and is_prose(cell)
        if label is None and (abstained or self._options.ignore_unknown_labels):
            self._ignored[column] += 1
        elif label is None:
            likely = self._labels.suggest(cell)
            self._problems.add(
                row.number,
                f"`{column}` has `{excerpt(cell)}`, which is none of this project's labels.",
                f"If that is what it means, pass --map {shlex.quote(f'{cell.strip()}={likely}')}"
                if likely
                else f"The labels are {', '.join(self._labels.names)}. Rename a value with "
                "--map OLD=NEW, or leave such cells out with --ignore-unknown-labels.",
            )
        return label

    @property
    def columns_read(self) -> dict[str, str]:
        """By field, with the labels' details."""
        several = len(self.label_columns) > 1
        return self.columns | {
            f"{owner}:{name}" if several else name: column
            for owner, own in self.details.columns.items()
            for name, column in own.items()
        }

    def labels_shown(self, row: ResponseRow) -> dict[str, str | None]:
        """By column, as they were understood."""
        shown: dict[str, str | None] = {}
        for owner, label in row.labels.items():
            shown[owner] = label.value
            shown |= {column: label.detail(n) for n, column in self.details.columns[owner].items()}
        return shown

    def notes(self) -> list[str]:
        notes = [
            f"Left out {count_of(count, 'cell')} of `{column}` that held no known label."
            for column, count in self._ignored.items()
        ]
        notes += [*self._row_notes, *self.details.notes(), *self._unowned]
        if "response" not in self.columns:
            notes.append("The file has no response text, so only its labels are kept.")
        likely = [c for c in guess_label_columns(self._table, self._labels) if c in self._unused]
        notes += not_read(column for column in self._unused if column not in likely)
        if likely:
            notes.append(f"These columns seem to hold labels and are left out: {some_of(likely)}.")
        return notes
