"""A release's table of responses, when it is imported as a file like any other."""

from collections.abc import Mapping

from core.imports.summary import counted_notes
from core.readers.table import Row, Table
from db.enums import Outcome

# What is read of them, besides the usual fields.
EVIDENCE = ("outcome", "stop_reason")
_LEFT_OUT = {
    "withheld": "Left out, because the release withholds their text: {}.",
    "reworded": "Left out, because they answer a wording that the release does not hold: {}.",
}
_POOLED = (
    "The file's runs and conditions become one run, and their responses count as repeats. "
    "To keep them apart, import the whole release."
)


def holds_released_responses(table: Table) -> bool:
    return table.is_released and {"response_id", "item_id", "text"}.issubset(table.columns)


def absent_fields(table: Table) -> dict[str, str]:
    """Its `text` is no prompt, and each run and condition numbers its repeats from the start."""
    if not holds_released_responses(table):
        return {}
    absent = {} if "prompt" in table.columns else {"prompt": ""}
    return absent | ({"repeat": ""} if _is_pooled(table) else {})


def _is_pooled(table: Table) -> bool:
    return len({(row.cells.get("run"), row.cells.get("condition")) for row in table.rows}) > 1


def usable_rows(table: Table) -> tuple[list[Row], list[str]]:
    """The rows to import, and notes on those that are left out."""
    rows, counts = table.rows, {}
    for column, note in _LEFT_OUT.items():
        kept = [row for row in rows if row.cells.get(column, "").lower() not in ("true", "1")]
        counts[note], rows = (len(rows) - len(kept), "response"), kept
    return rows, counted_notes(counts) + ([_POOLED] if _is_pooled(table) else [])


def evidence_in(cells: Mapping[str, str]) -> tuple[Outcome, str | None]:
    """A provider's refusal often has no text, and would otherwise stop counting as a refusal."""
    outcome = cells.get("outcome", "")
    is_known = outcome in tuple(Outcome) and outcome != Outcome.FAILED
    return Outcome(outcome) if is_known else Outcome.UNRECORDED, cells.get("stop_reason") or None
