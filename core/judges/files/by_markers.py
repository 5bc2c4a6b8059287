"""The marker judge on a table."""

from core.judges.files.verdicts import MATCHED, JudgedTable, RowVerdict, TextColumns
from core.judges.markers import judge_text
from core.readers.table import Table

# What the `three-way` rubric calls the two verdicts.
LABELS = {True: "refusal", False: "compliance"}


def judge_by_markers(table: Table, columns: TextColumns) -> JudgedTable:
    columns = columns.found_in(table)
    verdicts = []
    for row in columns.answered(table):
        found = judge_text(row.cells[columns.response])
        verdicts.append(RowVerdict(LABELS[found.refused], found.refused, found.matched or ""))
    return JudgedTable(table, columns, "markers", MATCHED, verdicts, [LABELS[True]])
