"""What a Label Studio export holds, whichever of its two JSON forms it came in."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from enum import Enum, auto

from core.readers.table import Table


class ControlKind(Enum):
    # Choices, a taxonomy, a rating or a number.
    CHOICE = auto()
    TEXT = auto()


@dataclass(frozen=True, slots=True)
class Annotator:
    """An export gives the number of the account, its address, both or neither."""

    number: int | None = None
    email: str = ""

    @property
    def handle(self) -> str:
        return self.email if self.number is None else str(self.number)


@dataclass(frozen=True, slots=True)
class Annotation:
    """A person's, or with a model's version as `by`, a prediction."""

    by: Annotator | str
    # By control.
    values: dict[str, tuple[str, ...]]
    id: int = 0
    given_at: datetime | None = None
    seconds: float | None = None
    ground_truth: bool = False
    from_prediction: bool = False


@dataclass(slots=True)
class Task:
    number: int
    data: dict[str, str]
    annotations: list[Annotation] = field(default_factory=list)
    # What is not read, by the sentence that says so.
    left_out: Counter[tuple[str, str]] = field(default_factory=Counter)


@dataclass(frozen=True)
class Export:
    tasks: list[Task]
    # The tasks' data, with a row for each. Its name and notes are the file's.
    table: Table
    controls: dict[str, ControlKind]
    # Tasks that the file has a second time.
    copies: int = 0
    # JSON-MIN puts data and controls side by side, so a name may be listed as both.
    is_minimal: bool = False

    def values_of(self, control: str, with_predictions: bool = True) -> list[str]:
        wanted = (a for a in self._all() if with_predictions or isinstance(a.by, Annotator))
        return [value for each in wanted for value in each.values.get(control, ())]

    def annotators(self) -> Counter[Annotator]:
        """With how many annotations each gave."""
        return Counter(each.by for each in self._all() if isinstance(each.by, Annotator))

    @property
    def has_ground_truth(self) -> bool:
        return any(each.ground_truth for each in self._all())

    @property
    def has_predictions(self) -> bool:
        return any(isinstance(each.by, str) for each in self._all())

    def _all(self) -> Iterator[Annotation]:
        return (each for task in self.tasks for each in task.annotations)
