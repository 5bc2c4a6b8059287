"""Label Studio's JSON-MIN export: a record for each annotation, with its task's data mixed in.

It has no predictions or ground truth, and writes the task's id over any `id` in the data.
"""

from itertools import takewhile
from typing import Any

from core.imports.label_studio.export import Annotation, ControlKind, Task
from core.imports.label_studio.records import SAME_ID, MinimalRow, answers_in, checked, flattened
from core.imports.problems import Problems
from core.readers.cells import clean

_OWN_KEYS = (
    *("id", "annotator", "annotation_id"),
    *("created_at", "updated_at", "lead_time", "agreement"),
)
_LONGEST_CHOICE = 100


def is_minimal(record: object) -> bool:
    keys = record if isinstance(record, dict) else {}
    return ("annotator" in keys or "annotation_id" in keys) and "annotations" not in keys


class MinimalReader:
    """Nothing says which keys are data and which are controls, so it rules out what it can."""

    copies = 0

    def __init__(self, problems: Problems) -> None:
        self._problems = problems
        self._tasks: dict[int, Task] = {}
        self._kinds: dict[str, ControlKind] = {}
        self._surely_data: set[str] = set()
        self._surely_controls: set[str] = set()

    def add(self, number: int, record: Any) -> None:
        given = checked(MinimalRow, record, number, self._problems)
        if given is None:
            return
        rest = {key: value for key, value in record.items() if key not in _OWN_KEYS}
        data = dict(flattened(rest))
        task = self._tasks.setdefault(number, Task(number, data))
        if "id" in record:
            self._surely_data.update(map(clean, takewhile(lambda key: key != "id", record)))
        differing = {key for key, _ in data.items() ^ task.data.items()}
        self._surely_controls |= differing
        if differing & self._surely_data:
            self._problems.add(number, *SAME_ID)
        if given.annotation_id is None and not given.completed_by.handle:
            self._surely_data.update(map(clean, rest))
            return
        values = {clean(key): self._answers(clean(key), value) for key, value in rest.items()}
        task.annotations.append(
            Annotation(
                given.completed_by, values, given.annotation_id or 0, given.given_at, given.seconds
            )
        )

    def _answers(self, key: str, value: object) -> tuple[str, ...]:
        """A single choice or text stands by itself. Anything else is as in the full export."""
        answers: tuple[str, ...] = ()
        for entry in value if isinstance(value, list) else [value]:
            if isinstance(entry, str):
                is_long = len(entry) > _LONGEST_CHOICE
                entry = {"text" if is_long else "choices": [entry]}
            if isinstance(entry, dict) and (found := answers_in(entry)):
                if self._kinds.get(key) is not ControlKind.TEXT:
                    self._kinds[key] = found[0]
                answers += found[1]
        return answers

    @property
    def controls(self) -> dict[str, ControlKind]:
        return {key: kind for key, kind in self._kinds.items() if key not in self._surely_data}

    @property
    def tasks(self) -> dict[int, Task]:
        differing = self._surely_controls
        return {
            number: Task(
                number,
                {key: text for key, text in task.data.items() if key not in differing},
                task.annotations,
            )
            for number, task in self._tasks.items()
        }
