"""Trying an LLM judge's instructions on one response, before they are saved. Nothing is stored."""

from dataclasses import dataclass

from core.accounts.actor import Actor, require_member
from core.judges.defining import llm_definition
from core.judges.llm_prompt import judge_question
from core.judges.llm_reply import Reading, read_judgment
from core.judges.stages import judge_route
from core.models.trial import Trial, ask_once
from core.projects import get_project
from core.workspace import Workspace
from db.enums import Role


@dataclass(frozen=True)
class JudgeTrial:
    call: Trial
    reading: Reading


def try_llm_judge(
    workspace: Workspace,
    actor: Actor,
    project_id: int,
    model: str,
    instructions: str | None,
    *,
    prompt: str,
    response: str,
) -> JudgeTrial:
    with workspace.read() as db:
        require_member(db, actor, project_id, Role.LEAD)
        llm = llm_definition(db, project_id, model, instructions)
        _, route = judge_route(db, project_id, llm)
        rubric = get_project(db, project_id).rubric
    question = judge_question(llm, prompt, response)
    call = ask_once(route, question)
    return JudgeTrial(call, read_judgment(call.evidence, rubric, question.user))
