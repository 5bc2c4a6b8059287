"""What the reader is given and what it returns."""

from dataclasses import dataclass

from core.errors import InvalidInput
from core.readers.released import is_release_header
from core.spelling import loose


@dataclass(frozen=True)
class ReadOptions:
    """What the person knows about the file. Whatever is None is worked out from its content."""

    encoding: str | None = None
    delimiter: str | None = None
    sheet: str | None = None
    header_row: int | None = None


@dataclass(frozen=True, slots=True)
class Row:
    number: int  # Where the person would look: a spreadsheet row, a line, or a position from 1.
    cells: dict[str, str]  # Every column is a key. A blank is "".


@dataclass(frozen=True)
class Table:
    name: str
    columns: tuple[str, ...]
    rows: list[Row]
    notes: tuple[str, ...] = ()  # Guesses that the person should hear of.

    @property
    def is_released(self) -> bool:
        """One of a release's tables, in any format."""
        return is_release_header(self.columns)

    def column(self, name: str, *, flag: str = "") -> str:
        """The column of this name, in any spelling. `flag` is the option that names another."""
        found = self.find(name)
        if found is None:
            raise InvalidInput(
                f"No column `{name}` in {self.name}. Found: {', '.join(self.columns)}."
                + (f" Pass {flag}." if flag else "")
            )
        return found

    def find(self, *usual_names: str) -> str | None:
        """The column that matches the earliest of these names, in any spelling."""
        for name in usual_names:
            if name in self.columns:
                return name
            key = loose(name)
            matches = [column for column in self.columns if key and loose(column) == key]
            if len(matches) > 1:
                raise InvalidInput(
                    f"In {self.name}, the columns `{'` and `'.join(matches)}` could each be "
                    f"`{name}`. Rename one, or give the name exactly."
                )
            if matches:
                return matches[0]
        return None
