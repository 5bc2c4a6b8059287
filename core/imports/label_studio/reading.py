"""Reading a file that Label Studio exported, before anything is compared with the project."""

import re
from typing import Any

from core.errors import InvalidInput
from core.imports.label_studio.export import Export, Task
from core.imports.label_studio.full_json import FullReader
from core.imports.label_studio.minimal_json import MinimalReader, is_minimal
from core.imports.label_studio.records import task_number
from core.imports.problems import Problems
from core.phrases import excerpt
from core.readers import limits
from core.readers.assemble import column_name
from core.readers.cells import clean
from core.readers.encoding import decode
from core.readers.json_records import json_values
from core.readers.table import Row, Table

_AS_JSON = "In Label Studio, press Export and choose JSON."
_JSON_START = re.compile(r"\s*[\[{]")
_MINIMAL = (
    "This is a JSON-MIN export, which lacks predictions, ground truth and the data's own ids. "
    "A JSON export has more."
)


def read_export(name: str, data: bytes, encoding: str | None = None) -> Export:
    name = clean(name)
    records, notes = _records(name, data, encoding)
    minimal = is_minimal(records[0])
    if not minimal and not any(isinstance(each, dict) and "data" in each for each in records):
        raise InvalidInput(f"{name} has no task with `data`, so it is no export. {_AS_JSON}")
    numbers = list(map(task_number, records))
    if minimal and None in numbers:
        place = f"{name}, record {numbers.index(None) + 1}"
        raise InvalidInput(f"{place}: `id` is not the number of a task. {_AS_JSON}")
    ids = [number for number in numbers if number is not None]
    if len(ids) < len(records):
        ids = list(range(1, len(records) + 1))

    problems = Problems(name, "task")
    reader = MinimalReader(problems) if minimal else FullReader(problems)
    for number, record in zip(ids, records, strict=True):
        reader.add(number, record)
    # In the order that they were made, so that equal tasks meet the same responses every time.
    tasks = [task for _, task in sorted(reader.tasks.items())]
    table = _tabulate(name, tasks, [*notes, *([_MINIMAL] if minimal else [])], problems)
    problems.raise_if_any()
    return Export(tasks, table, reader.controls, reader.copies, minimal)


def _records(name: str, data: bytes, encoding: str | None) -> tuple[list[Any], list[str]]:
    limits.check_file_size(name, len(data))
    if data.startswith(b"PK"):
        raise InvalidInput(f"{name} is a zip archive or a workbook. {_AS_JSON}")
    text, notes = decode(name, data, encoding)
    if not _JSON_START.match(text):
        raise InvalidInput(f"{name} is {'not JSON' if text.strip() else 'empty'}. {_AS_JSON}")
    records = []
    for _, value in json_values(name, text):
        # Label Studio's API wraps the list.
        listed = value.get("tasks", value) if isinstance(value, dict) else value
        records += listed if isinstance(listed, list) else [value]
    if not records:
        raise InvalidInput(
            f"{name} has no tasks. Check the project and its filters, and export it."
        )
    limits.check_shape(name, len(records), 1)
    return records, notes


def _tabulate(name: str, tasks: list[Task], notes: list[str], problems: Problems) -> Table:
    columns: dict[str, str] = {}
    for task in tasks:
        task.data = {column_name(key): text for key, text in task.data.items()}
        columns |= dict.fromkeys(task.data, "")
        limits.check_shape(name, len(tasks), len(columns))
        for key, text in task.data.items():
            if len(text) > limits.MAX_CELL_CHARACTERS:
                too_long = f"has more than {limits.MAX_CELL_CHARACTERS:,} characters."
                problems.add(task.number, f"`{excerpt(key)}` {too_long}", "Shorten it.")
    rows = [Row(task.number, columns | task.data) for task in tasks]
    return Table(name, tuple(columns), rows, tuple(notes))
