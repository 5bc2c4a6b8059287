"""Copies of a release's Parquet files in other formats. The same table gives the same bytes."""

from collections.abc import Callable, Sequence
from pathlib import Path, PurePosixPath

from core.errors import InvalidInput
from core.phrases import excerpt

FORMATS = ("jsonl", "csv", "xlsx")


def write_formats(folder: Path, parquet_files: Sequence[str], formats: Sequence[str]) -> list[str]:
    """`data/held_out/items.parquet` gives `csv/held_out/items.csv`. Paths are within `folder`."""
    written: list[Path] = []
    for name, write in _writers(formats).items():
        for source in parquet_files:
            inner = PurePosixPath(source).relative_to("data")
            target = folder / name / inner.with_suffix(f".{name}")
            target.parent.mkdir(parents=True, exist_ok=True)
            written += write(folder / source, target)
    return sorted(path.relative_to(folder).as_posix() for path in written)


def _writers(formats: Sequence[str]) -> dict[str, Callable[[Path, Path], list[Path]]]:
    # pyarrow is slow to import, and a command's help needs only the names.
    from exports.release.format_text import write_csv, write_jsonl
    from exports.release.format_workbook import write_xlsx

    writers = {"jsonl": write_jsonl, "csv": write_csv, "xlsx": write_xlsx}
    for name in formats:
        if name not in writers:
            raise InvalidInput(
                f"There is no format `{excerpt(name)}`. The formats are {', '.join(FORMATS)}."
            )
    return {name: writers[name] for name in formats}
