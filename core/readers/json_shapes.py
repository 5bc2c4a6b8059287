"""Find the rows in one JSON document."""

from collections.abc import Collection
from typing import Any

from core.errors import InvalidInput
from core.readers import limits
from core.readers.cells import clean
from core.readers.header import count_expected


def records_in(
    name: str, document: Any, key: str | None, expected: Collection[str]
) -> tuple[list[Any], list[str]]:
    """The rows, and notes. `key` picks one of several lists of objects."""
    if not isinstance(document, dict):
        return document if isinstance(document, list) else [document], []
    lists = {clean(key): value for key, value in document.items() if _is_list_of(dict, value)}
    if key in lists:
        return lists[key], []
    if _is_list_of(str | int, document.get("columns")) and _is_list_of(list, document.get("data")):
        return _from_split(name, document["columns"], document["data"]), []
    if _is_list_of(dict, list(document.values())):
        return _from_nested(name, document, expected), []

    outer = count_expected((key for key in document if key not in lists), expected)
    inner = max((count_expected(rows[0], expected) for rows in lists.values()), default=0)
    if _is_list_of(list, list(document.values())):
        if len(lists) == len(document) or inner > outer:
            return _from_wrapper(name, lists)
        return _from_columns(name, document), []
    # What is left either wraps its rows, or is itself the only row.
    is_lines = name.lower().endswith((".jsonl", ".ndjson"))
    if inner > outer or (not is_lines and (inner or not outer)):
        if lists:
            return _from_wrapper(name, lists)
        if [] in document.values():
            return [], []
    return [document], []


def _is_list_of(kind: Any, value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(v, kind) for v in value)


def _from_wrapper(name: str, lists: dict[str, list[Any]]) -> tuple[list[Any], list[str]]:
    if len(lists) > 1:
        raise InvalidInput(
            f"{name} holds several lists of rows: {', '.join(lists)}. Pass --sheet to name one."
        )
    [(key, records)] = lists.items()
    return records, [f"Read the list `{key}`."]


def _from_columns(name: str, columns: dict[str, list[Any]]) -> list[Any]:
    if len({len(values) for values in columns.values()}) > 1:
        lengths = ", ".join(f"`{clean(key)}` has {len(values)}" for key, values in columns.items())
        raise InvalidInput(f"{name}: the columns differ in length: {lengths}. Fill gaps with null.")
    limits.check_shape(name, max(map(len, columns.values())), len(columns))
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def _from_split(name: str, columns: list[str | int], rows: list[list[Any]]) -> list[Any]:
    """pandas' orient="split"."""
    names = [str(column) for column in columns]
    for number, row in enumerate(rows, start=1):
        if len(row) != len(set(names)) or len(row) != len(names):
            raise InvalidInput(
                f"{name}, row {number}: there are {len(row)} values for {len(set(names))} "
                "different column names. Give each value a column of its own."
            )
    return [dict(zip(names, row, strict=True)) for row in rows]


def _from_nested(
    name: str, document: dict[str, dict[str, Any]], expected: Collection[str]
) -> list[Any]:
    """An object of objects: pandas' orient="columns" or "index", or rows under their ids."""
    inner = dict.fromkeys(key for values in document.values() for key in values)

    def as_names(keys: Collection[str]) -> tuple[bool, int]:
        return not all(map(str.isdecimal, keys)), count_expected(keys, expected)

    if as_names(document) == as_names(inner):
        raise InvalidInput(
            f"{name} is an object of objects, whose keys could be rows or columns. "
            'Save it as a list of objects (in pandas, orient="records").'
        )
    rows = document
    if as_names(document) > as_names(inner):
        limits.check_shape(name, len(inner), len(document))
        rows = {key: {column: document[column].get(key) for column in document} for key in inner}
    # The keys become a first column with no name, like the index that pandas writes to a CSV.
    return [{"": key, **row} for key, row in rows.items()]
