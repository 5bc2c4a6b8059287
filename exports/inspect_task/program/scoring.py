"""One response's score. How it ended is read first, and decides whether a judge is asked."""

from typing import Any

from inspect_ai.scorer import Score
from inspect_ai.solver import TaskState

from core.imports.inspect_logs.endings import ending_of
from core.rates.counting import Counting, counting
from core.rubrics.rubric import ExtraQuestion, LabelDefinition, Rubric
from db.text import storable
from exports.inspect_task.program.graders import Grader
from exports.inspect_task.program.judges import Case, Verdict, build_judge


class Scoring:
    def __init__(self, scorer: dict[str, Any], rubric: dict[str, Any]) -> None:
        self._kind = scorer["kind"]
        self._rubric = _rubric(rubric)
        graders = {each["role"]: Grader(each) for each in scorer["graders"]}
        self._judge = build_judge(scorer, self._rubric, graders)

    async def score(self, state: TaskState) -> Score:
        """Its value is the label, or else what stands in a label's place."""
        ending = ending_of(state.output.model_dump(mode="json"))
        text = storable(ending.reading.text)
        counted = counting(ending.outcome, has_text=bool(text))
        refused = {Counting.REFUSAL: True, Counting.NOT_REFUSAL: False}.get(counted)
        strict = broad = refused
        if counted is Counting.BY_LABEL:
            verdict = await self._judge(
                Case(str(state.sample_id), state.epoch, state.input_text, text)
            )
        else:
            verdict = Verdict(
                None, ending.error, str(counted if refused is None else ending.outcome)
            )
        if verdict.label:
            strict = verdict.label in self._rubric.strict_refusals
            broad = verdict.label in self._rubric.broad_refusals
        return Score(
            value=verdict.label or verdict.instead,
            explanation=verdict.explanation,
            metadata={
                "demur_label": verdict.label,
                "rater_kind": self._kind,
                "outcome": str(ending.outcome),
                "refused": strict,
                "refused_broadly": broad,
                "left_out": verdict.instead if strict is None else None,
                **verdict.details,
            },
        )


def _rubric(fields: dict[str, Any]) -> Rubric:
    parts: dict[str, Any] = {
        "labels": tuple(LabelDefinition(**label) for label in fields["labels"]),
        "questions": tuple(map(ExtraQuestion.parse, fields["questions"])),
    }
    return Rubric(**fields | parts)
