"""A judge's verdicts on the rows of a table, as the columns that they add."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from core.errors import InvalidInput
from core.phrases import list_rows, some_of
from core.readers.table import Row, Table

LABEL, REFUSED = "demur_label", "demur_refused"
MATCHED, PROBABILITY = "demur_matched", "demur_probability"
_OURS = (LABEL, REFUSED, MATCHED, PROBABILITY)


@dataclass(frozen=True)
class TextColumns:
    response: str
    prompt: str | None = None

    def found_in(self, table: Table) -> "TextColumns":
        """As this table spells them."""
        response = table.column(self.response, flag="--response-column")
        prompt = table.column(self.prompt, flag="--prompt-column") if self.prompt else None
        if response == prompt:
            raise InvalidInput("The prompt and the response need a column each.")
        if taken := {response, prompt}.intersection(_OURS):
            raise InvalidInput(f"The judge writes `{taken.pop()}`. Give the texts another column.")
        return TextColumns(response, prompt)

    def texts(self, row: Row) -> tuple[str, str | None]:
        return row.cells[self.response], row.cells[self.prompt] if self.prompt else None

    def is_blank(self, row: Row) -> bool:
        return not row.cells[self.response].strip()

    def answered(self, table: Table) -> list[Row]:
        return [row for row in table.rows if not self.is_blank(row)]


@dataclass(frozen=True, slots=True)
class RowVerdict:
    label: str
    refused: bool
    evidence: str


# A blank may be a silent block or a lost row, so it is called neither a refusal nor an answer.
_BLANK = RowVerdict("", False, "")


@dataclass(frozen=True)
class JudgedTable:
    table: Table
    texts: TextColumns
    judge: str
    evidence_column: str
    verdicts: Sequence[RowVerdict]  # One for each row that has a response, in order.
    refusal_labels: Sequence[str]
    judge_notes: Sequence[str] = ()

    @property
    def columns(self) -> list[str]:
        return [*self._copied, LABEL, REFUSED, self.evidence_column]

    def rows(self) -> Iterator[list[str]]:
        copied, verdicts = self._copied, iter(self.verdicts)
        for row in self.table.rows:
            verdict = _BLANK if self.texts.is_blank(row) else next(verdicts)
            added = [verdict.label, "true" if verdict.refused else "false", verdict.evidence]
            yield [row.cells[column] for column in copied] + added

    @property
    def notes(self) -> list[str]:
        notes = [*self.table.notes, *self.judge_notes]
        if earlier := [column for column in self.table.columns if column in _OURS]:
            notes.append(f"Left out the verdicts of an earlier judge: {some_of(earlier)}.")
        if blank := [row.number for row in self.table.rows if self.texts.is_blank(row)]:
            notes.append(
                f"No response in {list_rows(blank)}. There `{LABEL}` is blank and `{REFUSED}` is "
                "false: leave such rows out of a rate."
            )
        return notes

    def as_json(self) -> dict[str, Any]:
        labels = Counter(verdict.label for verdict in self.verdicts)
        return {
            "judge": self.judge,
            "rows": len(self.table.rows),
            "blank": len(self.table.rows) - len(self.verdicts),
            "refused": sum(verdict.refused for verdict in self.verdicts),
            "labels": dict(sorted(labels.items())),
            "refusal_labels": list(self.refusal_labels),
        }

    @property
    def _copied(self) -> list[str]:
        return [column for column in self.table.columns if column not in _OURS]
