"""Measuring JSON before it is parsed, since a parsed value takes many times its length."""

from collections.abc import Iterator

from core.errors import InvalidInput
from core.readers import limits

_PIECE_BYTES = 4_000_000
_NO_STRUCTURE = bytes(set(range(256)) - set(b'[]{},"'))
# The rows are the values of the file, the entries of its one list, or those of a wrapped list.
_LEVELS_OF_ROWS = 3


def check_json_size(name: str, source: str | bytes) -> None:
    """Broken JSON is measured as it stands, and left for the parser to explain."""
    if len(source) <= 2 * min(limits.MAX_ROWS, limits.MAX_JSON_VALUES):
        return
    import numpy as np  # Small files do not wait for it.

    values, depth, open_entries = 0, 0, [0] * _LEVELS_OF_ROWS
    for structure in filter(None, _structure(source)):
        marks = np.frombuffer(structure, np.uint8)
        commas, opens = marks == ord(","), (marks == ord("[")) | (marks == ord("{"))
        depths = depth + np.cumsum(np.where(opens, np.int8(1), commas - np.int8(1)), dtype=np.int64)
        depth = int(depths[-1])
        if depths.max() > 2 * limits.MAX_NESTING:  # Any less, and the parser names the row.
            raise limits.nested_too_deeply(name)
        values += int(np.count_nonzero(commas | opens))
        if values > limits.MAX_JSON_VALUES:
            raise InvalidInput(
                f"{name} has more than {limits.MAX_JSON_VALUES:,} values. Split the file."
            )
        for level, so_far in enumerate(open_entries):
            ends_entry = (depths == level) & (commas if level else ~commas)
            entries = so_far + np.cumsum(ends_entry)
            lengths = np.diff(entries[depths < level], prepend=0, append=entries[-1])
            limits.check_shape(name, int(lengths.max()), 1)
            open_entries[level] = int(lengths[-1])


def _structure(source: str | bytes) -> Iterator[bytes]:
    """The brackets and commas that stand outside strings, a piece at a time."""
    in_string, escape = False, b""
    for start in range(0, len(source), _PIECE_BYTES):
        piece = source[start : start + _PIECE_BYTES]
        piece = escape + (piece.encode(errors="replace") if isinstance(piece, str) else piece)
        piece = piece.replace(b"\\\\", b"").replace(b'\\"', b"")
        escape = b"\\" if piece.endswith(b"\\") else b""
        parts = piece.translate(None, _NO_STRUCTURE).replace(b'""', b"").split(b'"')
        yield b"".join(parts[in_string::2])
        in_string ^= len(parts) % 2 == 0
