"""What an import did, or would do."""

from dataclasses import dataclass, field

from core.phrases import count_of


@dataclass
class ImportSummary:
    """The first three count rows of the file."""

    added: int = 0
    unchanged: int = 0
    # Rows that only say again what an earlier row of the file says.
    skipped: int = 0
    # The column that was read for each field.
    columns: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    # The first rows, as they were understood.
    sample: list[dict[str, object]] = field(default_factory=list)

    def counts(self) -> str:
        rows = count_of(self.added, "row")
        return f"{rows} added, {self.unchanged:,} unchanged, {self.skipped:,} skipped as copies"

    def show(self, row: dict[str, object]) -> None:
        if len(self.sample) < 20:
            self.sample.append(row)


def counted_notes(counts: dict[str, tuple[int, str]]) -> list[str]:
    """Each sentence with its count and noun in place of `{}`, unless the count is nought."""
    return [note.format(count_of(count, noun)) for note, (count, noun) in counts.items() if count]
