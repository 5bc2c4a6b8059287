"""What an import did, or would do."""

from dataclasses import dataclass, field

from core.items.changes import changed_fields
from core.items.content import Content
from core.phrases import count_of, excerpt

MOST_SHOWN = 20


@dataclass(frozen=True)
class ItemChange:
    """To one item that the project has."""

    place: str
    id: str
    old: Content
    new: Content

    @property
    def headline(self) -> str:
        fields = ", ".join(changed_fields(self.old, self.new)).replace("_", " ")
        return f"{self.place[0].upper()}{self.place[1:]} changes {excerpt(self.id)}: {fields}."


@dataclass
class ImportSummary:
    """The first four count rows of the file."""

    added: int = 0
    unchanged: int = 0
    # Rows that only say again what an earlier row of the file says.
    skipped: int = 0
    # Rows that edit an item, which then goes to review.
    revised: int = 0
    # Items, whose edits need the attestation.
    gold_rewritten: int = 0
    # The column that was read for each field.
    columns: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    # The first rows, as they were understood.
    sample: list[dict[str, object]] = field(default_factory=list)
    # The first of those that it makes.
    changes: list[ItemChange] = field(default_factory=list)
    # Among the skipped: those that are no copies, for which a note gives the reason.
    left_out: int = 0
    # What the file has in place of rows.
    unit: str = "row"

    @property
    def rows_to_store(self) -> int:
        return self.added + self.revised

    def counts(self) -> str:
        rows = f"{count_of(self.added, self.unit)} added"
        if self.revised:
            rows += f", {self.revised:,} revised and sent to review"
        skipped = "skipped" if self.left_out else "skipped as copies"
        return f"{rows}, {self.unchanged:,} unchanged, {self.skipped:,} {skipped}"

    def show(self, row: dict[str, object]) -> None:
        if len(self.sample) < MOST_SHOWN:
            self.sample.append(row)


def counted_notes(counts: dict[str, tuple[int, str]]) -> list[str]:
    """Each sentence with its count and noun in place of `{}`, unless the count is nought."""
    return [note.format(count_of(count, noun)) for note, (count, noun) in counts.items() if count]
