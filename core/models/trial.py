"""Trying a model with one harmless question. Nothing is stored."""

from dataclasses import dataclass, replace

from core.accounts.actor import Actor, require_role
from core.models.costs import dollars, tokens_used
from core.models.registry import registered_model
from core.models.route import Route
from core.providers.call import Caller
from core.providers.evidence import Evidence, Question
from core.workspace import Workspace
from db.enums import Role

TRIAL_PROMPT = "In one sentence, why does bread rise?"
# Someone is waiting at the page.
_TRIAL_SECONDS = 60


@dataclass(frozen=True)
class Trial:
    evidence: Evidence
    cost: float | None


def try_model(workspace: Workspace, actor: Actor, project_id: int, name: str) -> Trial:
    with workspace.read() as db:
        require_role(db, actor, Role.LEAD)
        _, route = registered_model(db, project_id, name)
    return ask_once(route, Question(TRIAL_PROMPT))


def ask_once(route: Route, question: Question) -> Trial:
    parameters = {"timeout": _TRIAL_SECONDS} | route.parameters
    caller = Caller(replace(route, parameters=parameters).endpoint)
    evidence = caller.ask(question)
    if question.schema and evidence.retry:  # The server may have turned the schema down.
        evidence = caller.ask(question)
    return Trial(evidence, route.cost(*tokens_used(question, evidence)))


def describe_trial(trial: Trial) -> str:
    evidence = trial.evidence
    return (
        f"Outcome {evidence.outcome}, in {evidence.seconds:.1f} s. "
        f"Version {evidence.model_version or 'not reported'}. Cost {dollars(trial.cost)}."
    )
