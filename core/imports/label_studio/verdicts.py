"""The labels that a task's annotations and predictions come to."""

import shlex
from collections import Counter
from dataclasses import dataclass
from datetime import UTC, datetime
from enum import Enum, auto

from core.imports.columns import REASON_CODE
from core.imports.detail_values import Answers, ReasonCodes
from core.imports.label_studio.export import Annotation, Annotator, Export, Task
from core.imports.label_studio.options import (
    LabelStudioOptions,
    choose_label,
    choose_notes,
    detail_controls,
)
from core.imports.problems import Problems
from core.imports.summary import counted_notes
from core.imports.values import Vocabulary, check_renames
from core.phrases import excerpt, some_of
from core.rubrics.answers import answerable_questions, applying
from core.rubrics.rubric import Rubric

_UNDATED = datetime.min.replace(tzinfo=UTC)
_REPLACED = ("Left out {} that a later one by the same rater replaces.", "label")
_NO_LABEL = ("Left out {} with no label.", "annotation")
_NO_PREDICTED_LABEL = ("Left out {} with no label.", "prediction")
_UNKNOWN = ("Left out {} that the project does not have.", "label")
_UNWANTED = ("Left out {}, as asked.", "prediction")
_UNREAD_DETAIL = ("Left out {} to an extra question that the rubric does not offer.", "answer")
_SETTLED = ("Ground truth decides the consensus on {}.", "task")
_NOT_BLIND = ("Marked as not blind, for starting from a prediction: {}.", "label")


class GroundTruth(Enum):
    RATER = auto()


# A text is a model's version.
Giver = Annotator | str | GroundTruth


@dataclass(frozen=True, slots=True)
class ExportedVerdict:
    value: str
    note: str | None = None
    reason_code: str | None = None
    answers: dict[str, str] | None = None
    seconds: float | None = None
    # False, or not known.
    blind: bool | None = None
    given_at: datetime | None = None


class VerdictReader:
    def __init__(
        self, export: Export, options: LabelStudioOptions, rubric: Rubric, problems: Problems
    ) -> None:
        self._options, self._rubric, self._problems = options, rubric, problems
        self.label = choose_label(export, options, rubric)
        self.note = choose_notes(export, options, self.label) if self.label else ""
        details = detail_controls(export, rubric) if self.label else {}
        self.details = {name: each for name, each in details.items() if each != self.label}
        self._questions = [q for q in answerable_questions(rubric) if q.name in self.details]
        answers = [answer for question in self._questions for answer in question.answers]
        check_renames(options.renames, rubric.label_names, answers)
        self._labels = Vocabulary(rubric.label_names, options.renames)
        self._answers = {q.name: Answers(q.answers, options.renames) for q in self._questions}
        self._codes = ReasonCodes(rubric.reason_codes)
        read = (self.label, self.note, *self.details.values())
        self._unread = [] if export.is_minimal else [c for c in export.controls if c not in read]
        self._counts: Counter[tuple[str, str]] = Counter()

    def read(self, task: Task, same: dict[Annotator, Annotator]) -> dict[Giver, ExportedVerdict]:
        """`same` gives each annotator in the fullest form that the file has."""
        self._counts.update(task.left_out)
        standing: dict[Giver, Annotation] = {}
        for each in sorted(task.annotations, key=lambda a: (a.given_at or _UNDATED, a.id)):
            giver = each.by if isinstance(each.by, str) else same[each.by]
            if isinstance(giver, str) and not self._options.predictions:
                self._counts[_UNWANTED] += 1
            elif not each.values.get(self.label):
                self._counts[_NO_PREDICTED_LABEL if isinstance(giver, str) else _NO_LABEL] += 1
            else:
                self._counts[_REPLACED] += giver in standing
                standing[giver] = each
                if each.ground_truth and self._options.ground_truth:
                    standing[GroundTruth.RATER] = each
        truth = standing.pop(GroundTruth.RATER, None)
        verdicts = {
            giver: verdict
            for giver, each in standing.items()
            if (verdict := self._verdict(task, each, self._counts))
        }
        self._counts[_NOT_BLIND] += sum(verdict.blind is False for verdict in verdicts.values())
        # It is also its annotator's own label, so it has been counted.
        if truth and (verdict := self._verdict(task, truth, Counter())):
            verdicts[GroundTruth.RATER] = verdict
            self._counts[_SETTLED] += 1
        return verdicts

    def _verdict(
        self, task: Task, given: Annotation, counts: Counter[tuple[str, str]]
    ) -> ExportedVerdict | None:
        label = self._label(task, given.values[self.label], counts)
        if not label:
            return None
        details = {
            name: given.values[control][0]
            for name, control in self.details.items()
            if given.values.get(control)
        }
        code = self._codes.read(details.pop(REASON_CODE, ""))
        answers = {name: self._answers[name].read(text) for name, text in details.items()}
        counts[_UNREAD_DETAIL] += [code, *answers.values()].count(None)
        return ExportedVerdict(
            label,
            note="\n".join(given.values.get(self.note, ())) or None,
            reason_code=code if code and label in self._rubric.broad_refusals else None,
            answers=applying(self._questions, label, answers) or None,
            seconds=given.seconds,
            blind=False if given.from_prediction else None,
            given_at=given.given_at,
        )

    def _label(self, task: Task, values: tuple[str, ...], counts: Counter[tuple[str, str]]) -> str:
        meanings = {value: self._labels.read(value) for value in values}
        labels = {label for label in meanings.values() if label}
        unknown = [value for value, label in meanings.items() if label is None]
        if not self._options.ignore_unknown_labels:
            for value in unknown:
                self._refuse_unknown(task, value)
        if len(labels) > 1:
            self._problems.add(
                task.number,
                f"`{excerpt(self.label)}` has several labels at once: {some_of(values)}.",
                "A rater gives a response one label. Correct the annotation, or leave out a "
                "value with --map OLD=NEW and nothing after the sign.",
            )
        if not labels:
            counts[_UNKNOWN if unknown else _NO_LABEL] += 1
        return min(labels, default="")

    def _refuse_unknown(self, task: Task, value: str) -> None:
        likely = self._labels.suggest(value[:100])
        self._problems.add(
            task.number,
            f"`{excerpt(self.label)}` has `{excerpt(value)}`, "
            "which is none of this project's labels.",
            f"If that is what it means, pass --map {shlex.quote(f'{value}={likely}')}"
            if likely
            else f"The labels are {', '.join(self._labels.names)}. Rename a value with "
            "--map OLD=NEW, or leave such labels out with --ignore-unknown-labels.",
        )

    def notes(self) -> list[str]:
        notes = [
            note
            for (sentence, noun), count in self._counts.items()
            for note in counted_notes({sentence: (count, noun)})
        ]
        unread = f"Controls that are not read: {some_of(self._unread, 30)}."
        return [*notes, unread] if self._unread else notes
