"""JSON and JSON Lines."""

import json
import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from typing import Any

from core.errors import InvalidInput
from core.readers import limits
from core.readers.assemble import build_table
from core.readers.cells import clean, row_texts
from core.readers.header import GridRow
from core.readers.json_shapes import records_in
from core.readers.json_size import check_json_size
from core.readers.released import is_release_header
from core.readers.table import ReadOptions, Table

_NEXT_VALUE = re.compile(r"[^\s\ufeff]")


class _RepeatedKey(Exception):
    pass


def read_json(name: str, text: str, options: ReadOptions, expected: Collection[str]) -> Table:
    values = list(json_values(name, text))
    if len(values) > 1:
        return _tabulate(name, values, "line", [])
    line, document = values[0]
    records, notes = records_in(name, document, options.sheet, expected)
    if records and records[0] is document:
        return _tabulate(name, [(line, document)], "line", notes)
    limits.check_shape(name, len(records), 1)
    return _tabulate(name, list(enumerate(records, start=1)), "row", notes)


def json_values(name: str, text: str) -> Iterator[tuple[int, Any]]:
    """Each top-level value with the line that it starts on."""
    check_json_size(name, text)
    if "\n" not in text:
        text = text.replace("\r", "\n")
    # Not strict, so that a typed tab or line break in a string is taken as meant.
    decoder = json.JSONDecoder(object_pairs_hook=_object, strict=False)
    line, start, end, count = 1, 0, 0, 0
    while found := _NEXT_VALUE.search(text, end):
        line += text.count("\n", start, found.start())
        start, count = found.start(), count + 1
        limits.check_shape(name, count, 1)
        try:
            value, end = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            raise _syntax_error(name, error, line) from None
        except RecursionError:
            raise limits.nested_too_deeply(f"{name}, line {line}") from None
        except _RepeatedKey as error:
            raise InvalidInput(
                f"{name}: the JSON from line {line} has the key `{error}` twice in one object. "
                "Rename or delete one."
            ) from None
        except ValueError:
            raise InvalidInput(
                f"{name}: the JSON from line {line} has a number too long to read. Quote it."
            ) from None
        yield line, value


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    result = dict(pairs)
    if len(result) < len(pairs):
        raise _RepeatedKey(clean(Counter(key for key, _ in pairs).most_common(1)[0][0]))
    return result


def _syntax_error(name: str, error: json.JSONDecodeError, first_line: int) -> InvalidInput:
    rest = error.doc[error.pos :].strip()
    if not rest or error.msg.startswith("Unterminated"):
        advice = "It is never closed. Close it, or export the file again if it was cut off."
    elif rest[0] in "]}" and error.doc[: error.pos].rstrip().endswith(","):
        advice = "Delete the comma after the last value."
    elif rest.startswith(("//", "/*", "#")):
        advice = "Delete the comment: JSON has none."
    else:
        advice = f"{error.msg.removesuffix(' at')}. Correct it there or just before."
    start = f" that starts on line {first_line}" if 1 < first_line < error.lineno else ""
    return InvalidInput(
        f"{name}, line {error.lineno}, column {error.colno}: the JSON{start} is not valid. {advice}"
    )


def _tabulate(name: str, records: Sequence[tuple[int, Any]], unit: str, notes: list[str]) -> Table:
    keys: dict[str, Any] = {}
    for number, record in records:
        if not isinstance(record, dict):
            raise InvalidInput(
                f"{name}, {unit} {number}: this is not an object. "
                'Write each row with its column names, as in {"prompt": "..."}.'
            )
        keys.update(record)
        limits.check_shape(name, len(records), len(keys))
    verbatim = is_release_header(keys)
    body = [
        GridRow(number, row_texts(name, number, map(record.get, keys), verbatim=verbatim))
        for number, record in records
    ]
    return build_table(name, list(keys), body, notes)
