"""Label Studio's JSON export: a record for each task, with all that belongs to it."""

from collections.abc import Sequence

from core.imports.label_studio.export import Annotation, ControlKind, Task
from core.imports.label_studio.records import (
    SAME_ID,
    FullAnnotation,
    FullTask,
    Result,
    answers_in,
    checked,
    flattened,
)
from core.imports.problems import Problems
from core.readers.cells import clean

_CANCELLED = ("Left out {} that skipped the task.", "annotation")
_REJECTED = ("Left out {} that a reviewer rejected.", "annotation")
_DRAFTS = ("Left out {} that nobody submitted.", "draft")
_NUMBERED_ONLY = (
    "Left out {}, for which the file has only numbers. An export snapshot can hold them in full.",
    "prediction",
)


class FullReader:
    def __init__(self, problems: Problems) -> None:
        self._problems = problems
        self.tasks: dict[int, Task] = {}
        self.controls: dict[str, ControlKind] = {}
        self.copies = 0

    def add(self, number: int, record: object) -> None:
        given = checked(FullTask, record, number, self._problems)
        if given is None:
            return
        task = Task(number, dict(flattened(given.data)))
        task.left_out[_DRAFTS] = len(given.drafts or ())
        for annotation in given.annotations or ():
            if annotation.was_cancelled or annotation.skipped:
                task.left_out[_CANCELLED] += 1
            elif annotation.last_action == "rejected":
                task.left_out[_REJECTED] += 1
            else:
                task.annotations.append(self._annotation(annotation))
        for prediction in given.predictions or ():
            if prediction is None:
                task.left_out[_NUMBERED_ONLY] += 1
                continue
            version, values = prediction.model_version or "", self._values(prediction.result or ())
            task.annotations.append(
                Annotation(version, values, prediction.id or 0, prediction.given_at)
            )
        self._keep(task)

    def _keep(self, task: Task) -> None:
        first = self.tasks.setdefault(task.number, task)
        if first is task:
            return
        if first.data == task.data:
            first.annotations += [
                each for each in task.annotations if each not in first.annotations
            ]
            self.copies += 1
        else:
            self._problems.add(task.number, *SAME_ID)

    def _annotation(self, given: FullAnnotation) -> Annotation:
        results = given.result or ()
        copied = any((result.origin or "").startswith("prediction") for result in results)
        return Annotation(
            given.completed_by,
            self._values(results),
            given.id or 0,
            given.given_at,
            given.seconds,
            ground_truth=bool(given.ground_truth),
            from_prediction=copied or given.parent_prediction is not None,
        )

    def _values(self, results: Sequence[Result]) -> dict[str, tuple[str, ...]]:
        values: dict[str, tuple[str, ...]] = {}
        for result in results:
            if result.from_name and (found := answers_in(result.value or {})):
                control, (kind, answers) = clean(result.from_name), found
                self.controls.setdefault(control, kind)
                values[control] = values.get(control, ()) + answers
        return values
