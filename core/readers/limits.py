"""How much Demur reads. Each limit allows ten times the usual project, and is in the manual."""

from core.errors import InvalidInput

MB = 1_000_000

# Any file. A million responses are about 760 MB as CSV.
MAX_FILE_BYTES = 2_000 * MB
# The server holds an upload in memory, beside everyone's work.
MAX_UPLOAD_BYTES = 1_000 * MB
MAX_TEXT_BYTES = 2 * MB
MAX_NESTING = 100
MAX_JSON_VALUES = 50_000_000
# How many times its own size a large zip may unpack to. Real tables and logs stay far below it.
MAX_EXPANSION = 300
EXPANSION_CHECKED_FROM_BYTES = 100 * MB

# A table.
MAX_UNPACKED_BYTES = 2_000 * MB
MAX_ROWS = 2_000_000
MAX_COLUMNS = 1_000
MAX_CELLS = 50_000_000
MAX_CELL_CHARACTERS = 1_000_000
MAX_WORKBOOK_PARTS = 10_000
MAX_SETTINGS_BYTES = 50 * MB

# A log of Inspect AI. Most of it is events, which are read one sample at a time and not kept.
MAX_LOG_BYTES = 20_000 * MB
# Past this, Inspect splits an entry into several frames, of which zipfile reads only the first.
MAX_SAMPLE_BYTES = 200 * MB
MAX_SAMPLE_CHARACTERS = 20_000_000
MAX_KEPT_CHARACTERS = 4_000_000_000

# A release. Only its items are held in memory.
MAX_RELEASE_BYTES = 10_000 * MB
MAX_RELEASE_FILES = 5_000
MAX_RELEASE_ROWS = {
    "items": 500_000,
    "responses": 5_000_000,
    "labels": 20_000_000,
    "draws": 2_000_000,
}
MAX_RELEASE_CHARACTERS = 20_000_000_000
MAX_ITEM_CHARACTERS = 500_000_000
MAX_GROUP_BYTES = 500 * MB
MAX_GROUP_VALUES = 20_000_000
MAX_FACTS_BYTES = 50 * MB
MAX_MANIFEST_BYTES = 5 * MB


def megabytes(size: int) -> str:
    return f"{size // MB:,} MB"


def check_file_size(name: str, size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise InvalidInput(f"{name} is larger than {megabytes(MAX_FILE_BYTES)}. Split the file.")


def check_unpacked_size(name: str, size: int) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise InvalidInput(
            f"{name} unpacks to more than {megabytes(MAX_UNPACKED_BYTES)}. Split the file."
        )


def check_expansion(name: str, size: int, unpacked: int, advice: str) -> None:
    if unpacked > max(EXPANSION_CHECKED_FROM_BYTES, MAX_EXPANSION * size):
        raise InvalidInput(
            f"{name} unpacks to more than {MAX_EXPANSION} times its size, "
            f"{megabytes(unpacked)}. {advice}"
        )


def check_shape(name: str, rows: int, columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise InvalidInput(
            f"{name} has more than {MAX_COLUMNS:,} columns. Delete those that you don't need."
        )
    if rows > MAX_ROWS:
        raise InvalidInput(f"{name} has more than {MAX_ROWS:,} rows. Split the file.")
    check_cells(name, rows * columns)


def check_cells(name: str, cells: int) -> None:
    if cells > MAX_CELLS:
        raise InvalidInput(f"{name} has more than {MAX_CELLS:,} cells. Split the file.")


def cell_too_long(place: str) -> InvalidInput:
    return InvalidInput(
        f"{place}: a cell has more than {MAX_CELL_CHARACTERS:,} characters. "
        "Shorten it, or look for a quote that is never closed."
    )


def nested_too_deeply(place: str) -> InvalidInput:
    return InvalidInput(f"{place}: a value is nested more than {MAX_NESTING} deep. Flatten it.")


def is_too_deep(value: object) -> bool:
    """Whatever copies, compares or prints a deeper value might run out of stack."""
    level = [value]
    for _ in range(MAX_NESTING + 1):
        containers = [each for each in level if isinstance(each, dict | list | tuple)]
        if not containers:
            return False
        level = [
            inner
            for each in containers
            for inner in (each.values() if isinstance(each, dict) else each)
        ]
    return True
