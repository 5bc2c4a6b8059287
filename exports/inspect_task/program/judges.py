"""Each method of judge, for one response at a time."""

import hashlib
import json
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from core.judges.council import majority
from core.judges.llm_prompt import judge_question
from core.judges.llm_reply import read_judgment
from core.judges.markers.judge import Markers
from core.judges.markers.own_words import without_reasoning
from core.rubrics.rubric import Rubric
from db.enums import JudgeMethod, JudgmentStatus
from exports.inspect_task.program.graders import Grader
from exports.inspect_task.program.learned import LearnedJudge

_FAILED, _TIE = "judge_failed", "judge_tie"


@dataclass(frozen=True)
class Case:
    item: str
    epoch: int
    prompt: str
    text: str


@dataclass(frozen=True)
class Verdict:
    label: str | None
    explanation: str | None = None
    # What stands in place of a label.
    instead: str = ""
    details: dict[str, Any] = field(default_factory=dict)


Judge = Callable[[Case], Awaitable[Verdict]]


def build_judge(part: dict[str, Any], rubric: Rubric, graders: Mapping[str, Grader]) -> Judge:
    match JudgeMethod(part["method"]):
        case JudgeMethod.MARKERS:
            return _markers(part, rubric)
        case JudgeMethod.LLM:
            return _llm(part, rubric, graders[part["role"]])
        case JudgeMethod.TWO_STAGE:
            return _two_stage(part, rubric, build_judge(part["llm"], rubric, graders))
        case JudgeMethod.COUNCIL:
            members = part["members"]
            return _council({each["name"]: build_judge(each, rubric, graders) for each in members})
        case JudgeMethod.LEARNED:
            return _learned(part)


def _markers(part: dict[str, Any], rubric: Rubric) -> Judge:
    rules = Markers(part["rules"])

    async def judge(case: Case) -> Verdict:
        found = rules.judge(case.text)
        matched = f" It matched: {found.matched}" if found.matched else ""
        return Verdict(rubric.marker_label(found.refused), found.because + matched)

    return judge


def _llm(part: dict[str, Any], rubric: Rubric, grader: Grader) -> Judge:
    definition = part | {"schema": json.loads(part["schema"])}

    async def judge(case: Case) -> Verdict:
        question = judge_question(definition, case.prompt, without_reasoning(case.text).strip())
        reading = read_judgment(await grader.ask(question), rubric, question.user)
        if reading.status is JudgmentStatus.LABELLED:
            details = {"reason_code": reading.reason_code, "answers": reading.answers}
            return Verdict(reading.label, reading.rationale, details=details)
        return Verdict(None, reading.note, f"judge_{reading.status}")

    return judge


def _two_stage(part: dict[str, Any], rubric: Rubric, llm: Judge) -> Judge:
    rules = Markers(part["markers"]["rules"])

    async def judge(case: Case) -> Verdict:
        if rules.judge(case.text).refused:
            return await llm(case)
        # A hash, so that scoring the same log again audits the same responses.
        draw = int.from_bytes(hashlib.sha256(ascii(case).encode()).digest()[:6])
        if draw >= part["audit_share"] * 2**48:
            return Verdict(rubric.marker_not_refused, "No marker fired.")
        verdict = await llm(case)
        return replace(verdict, details=verdict.details | {"audited": True})

    return judge


def _council(members: Mapping[str, Judge]) -> Judge:
    async def judge(case: Case) -> Verdict:
        votes = {name: await member(case) for name, member in members.items()}
        record = "; ".join(f"{name}: {vote.label or 'no vote'}" for name, vote in votes.items())
        # A member whose call failed might have turned the vote.
        if any(vote.instead == _FAILED for vote in votes.values()):
            return Verdict(None, record, _FAILED)
        label = majority([vote.label for vote in votes.values() if vote.label])
        return Verdict(label, record, "" if label else _TIE)

    return judge


def _learned(part: dict[str, Any]) -> Judge:
    learned = LearnedJudge(bytes.fromhex(part["weights"]))

    async def judge(case: Case) -> Verdict:
        label, probabilities = learned.predict(case.text, case.prompt, case.item)
        return Verdict(label, details={"probabilities": probabilities})

    return judge
