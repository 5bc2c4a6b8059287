"""Bad rows, gathered so that one message lists them all."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import groupby

from core.errors import InvalidInput
from core.names import clean_name
from core.phrases import count_of, list_rows, some_of
from core.readers.table import Row

MOST_LISTED = 50


def _numbered(rows: list[int], unit: str) -> str:
    if len(rows) <= 20:
        return list_rows(rows, 20, unit)
    stretches = [list(group) for _, group in groupby(enumerate(rows), lambda at: at[1] - at[0])]
    spans = [f"{at[0][1]}-{at[-1][1]}" if len(at) > 1 else at[0][1] for at in stretches]
    return f"{len(rows):,} {unit}s, {some_of(spans, MOST_LISTED)}"


class Problems:
    def __init__(self, file_name: str, unit: str = "row") -> None:
        self._file_name, self.unit = file_name, unit
        self._rows: defaultdict[str, list[int]] = defaultdict(list)
        self._advice: dict[str, None] = {}

    def add(self, row_number: int, problem: str, advice: str) -> None:
        rows = self._rows[problem]
        if row_number not in rows[-1:]:
            rows.append(row_number)
        self._advice[advice] = None

    def name_in(self, row: Row, column: str | None) -> str | None:
        """The cell as a name, or None where it is blank or bad."""
        if not column or not row.cells[column].strip():
            return None
        try:
            return clean_name(row.cells[column], f"cell in `{column}`")
        except InvalidInput as error:
            self.add(row.number, str(error), f"Check that `{column}` is the right column.")
            return None

    def raise_if_any(self) -> None:
        raise_any([self])

    def lines(self) -> list[str]:
        if not self._rows:
            return []
        bad = {number for rows in self._rows.values() for number in rows}
        listed = sorted(self._rows.items(), key=lambda entry: entry[1][0])
        counted = count_of(len(bad), f"bad {self.unit}")
        lines = [f"{self._file_name} has {counted}, so nothing was imported."]
        lines += [f"  {_numbered(rows, self.unit)}: {what}" for what, rows in listed[:MOST_LISTED]]
        if len(listed) > MOST_LISTED:
            lines.append(f"  and {count_of(len(listed) - MOST_LISTED, 'more problem')}")
        return [*lines, *list(self._advice)[:MOST_LISTED]]


def raise_any(of_each_sheet: Iterable[Problems]) -> None:
    if lines := [line for problems in of_each_sheet for line in problems.lines()]:
        raise InvalidInput("\n".join(lines))
