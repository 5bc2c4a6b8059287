"""The parts of Label Studio's records that Demur reads. Any other key is ignored."""

import math
import re
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Annotated, Any, TypeVar

from pydantic import AliasChoices, BaseModel, Field, ValidationError, field_validator

from core.imports.label_studio.export import Annotator, ControlKind
from core.imports.problems import Problems
from core.phrases import excerpt
from core.readers.cells import as_text, clean

_MOST_LISTED, _DEEPEST = 20, 3
_VALUE_KEYS = {
    **dict.fromkeys(("choices", "taxonomy", "rating", "number"), ControlKind.CHOICE),
    "text": ControlKind.TEXT,
}
_NUMBER = re.compile(r"[0-9]{1,18}")
SAME_ID = (
    "two tasks have this `id`, and their data differs.",
    "Import each project's export by itself.",
)

Record = TypeVar("Record", bound=BaseModel)


class Result(BaseModel):
    from_name: str | None = None
    type: str | None = None
    value: dict[str, Any] | None = None
    origin: str | None = None


class Timed(BaseModel):
    created_at: datetime | None = None
    updated_at: datetime | None = None
    lead_time: float | None = None

    @field_validator("created_at", "updated_at")
    @classmethod
    def _in_utc(cls, time: datetime | None) -> datetime | None:
        try:
            return time and time.replace(tzinfo=time.tzinfo or UTC).astimezone(UTC)
        except OverflowError as error:
            raise ValueError(str(error)) from None

    @property
    def given_at(self) -> datetime | None:
        return self.updated_at or self.created_at

    @property
    def seconds(self) -> float | None:
        return self.lead_time if self.lead_time and 0 < self.lead_time < math.inf else None


class Signed(Timed):
    completed_by: Annotator = Field(
        Annotator(), validation_alias=AliasChoices("completed_by", "annotator")
    )

    @field_validator("completed_by", mode="plain")
    @classmethod
    def _annotator(cls, given: Any) -> Annotator:
        parts = (given.get("id"), given.get("email")) if isinstance(given, dict) else (given,)
        if any(type(part) not in (int, float, str, type(None)) for part in parts):
            raise ValueError("no account")
        texts = [" ".join(clean(as_text(part)).split()) for part in parts]
        numbers = (int(text) for text in texts if _NUMBER.fullmatch(text))
        emails = (text for text in reversed(texts) if text and not _NUMBER.fullmatch(text))
        return Annotator(next(numbers, None), next(emails, ""))


class FullAnnotation(Signed):
    id: int | None = None
    result: list[Result] | None = None
    was_cancelled: bool | None = None
    # The name that early versions had for it.
    skipped: bool | None = None
    ground_truth: bool | None = None
    last_action: str | None = None
    parent_prediction: Any = None


class Prediction(Timed):
    id: int | None = None
    result: list[Result] | None = None
    model_version: Annotated[str, Field(coerce_numbers_to_str=True)] | None = None


class FullTask(BaseModel):
    data: dict[str, Any]
    annotations: list[FullAnnotation] | None = Field(
        None, validation_alias=AliasChoices("annotations", "completions")
    )
    # None for one that is given only by its number.
    predictions: list[Prediction | None] | None = None
    drafts: list[Any] | None = None

    @field_validator("predictions", mode="before")
    @classmethod
    def _without_numbers(cls, given: Any) -> Any:
        is_list = isinstance(given, list)
        return [None if type(each) is int else each for each in given] if is_list else given


class MinimalRow(Signed):
    annotation_id: int | None = None


def task_number(record: object) -> int | None:
    """A file that went through pandas may have it as `7.0`."""
    given = record.get("id") if isinstance(record, dict) else None
    text = as_text(given) if isinstance(given, int | float | str) else ""
    return int(text) if _NUMBER.fullmatch(text) else None


def checked(kind: type[Record], record: object, number: int, problems: Problems) -> Record | None:
    try:
        return kind.model_validate(record)
    except ValidationError as error:
        first = error.errors()[0]
        path = "".join(f"[{at}]" if isinstance(at, int) else f".{at}" for at in first["loc"])[1:]
        if not path:
            problem = "it is not an object."
        elif first["type"] == "missing":
            problem = f"`{path}` is missing."
        else:
            problem = f"`{path}` has {_shown(first['input'])}, which Label Studio does not write."
        problems.add(number, problem, "Export the project from Label Studio again, as JSON.")
        return None


def _shown(value: object) -> str:
    if isinstance(value, dict | list):
        return "a list" if isinstance(value, list) else "an object"
    return f"`{excerpt(str(value))}`"


def flattened(data: object, path: str = "", depth: int = 0) -> Iterator[tuple[str, str]]:
    """Nested data by its path, such as `dialogue.1.text`."""
    if not isinstance(data, dict | list):
        yield path, clean(as_text(data))
    elif depth <= _DEEPEST:
        inner = data.items() if isinstance(data, dict) else enumerate(data[:_MOST_LISTED])
        for key, value in inner:
            yield from flattened(value, f"{path}.{key}" if path else str(key), depth + 1)


def answers_in(value: dict[str, Any]) -> tuple[ControlKind, tuple[str, ...]] | None:
    """What one control was given. None for a kind that holds no label, such as a marked span."""
    for key, kind in _VALUE_KEYS.items():
        # A marked span has a `text` too, which is not a list.
        if key in value and (key != "text" or "start" not in value or type(value[key]) is list):
            entries = value[key] if isinstance(value[key], list) else [value[key]]
            return kind, tuple(filter(None, map(_entry, entries)))
    return None


def _entry(entry: object) -> str:
    """A nested choice is its path."""
    return " > ".join(text.strip() for _, text in flattened(entry))
