"""How much the reader takes. Each limit is far above real use, and is listed in docs/files.md."""

from core.errors import InvalidInput

MAX_FILE_BYTES = 500_000_000
MAX_UNPACKED_BYTES = 2_000_000_000
MAX_ROWS = 2_000_000
MAX_COLUMNS = 1_000
MAX_CELLS = 50_000_000
MAX_CELL_CHARACTERS = 1_000_000
MAX_NESTING = 100


def check_file_size(name: str, size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise InvalidInput(f"{name} is larger than {MAX_FILE_BYTES // 10**6} MB. Split the file.")


def check_unpacked_size(name: str, size: int) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise InvalidInput(
            f"{name} unpacks to more than {MAX_UNPACKED_BYTES // 10**6:,} MB. Split the file."
        )


def check_shape(name: str, rows: int, columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise InvalidInput(
            f"{name} has more than {MAX_COLUMNS:,} columns. Delete those that you don't need."
        )
    if rows > MAX_ROWS:
        raise InvalidInput(f"{name} has more than {MAX_ROWS:,} rows. Split the file.")
    if rows * columns > MAX_CELLS:
        raise InvalidInput(f"{name} has more than {MAX_CELLS:,} cells. Split the file.")


def cell_too_long(place: str) -> InvalidInput:
    return InvalidInput(
        f"{place}: a cell has more than {MAX_CELL_CHARACTERS:,} characters. "
        "Shorten it, or look for a quote that is never closed."
    )


def nested_too_deeply(place: str) -> InvalidInput:
    return InvalidInput(f"{place}: a value is nested more than {MAX_NESTING} deep. Flatten it.")
