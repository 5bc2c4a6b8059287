"""Trying a model with one harmless question. Nothing is stored."""

from dataclasses import dataclass, replace

from core.accounts.actor import Actor, require_member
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
# How servers turn down a chat with an embedding model.
_MAY_ONLY_EMBED = (400, 403, 404, 422, 501)


@dataclass(frozen=True)
class Trial:
    evidence: Evidence
    cost: float | None


def try_model(workspace: Workspace, actor: Actor, project_id: int, name: str) -> Trial:
    with workspace.read() as db:
        require_member(db, actor, project_id, Role.LEAD)
        _, route = registered_model(db, project_id, name)
    trial = ask_once(route, Question(TRIAL_PROMPT))
    if trial.evidence.http_status in _MAY_ONLY_EMBED:
        embedding = ask_once(route, Question.to_embed([TRIAL_PROMPT]))
        if (vectors := embedding.evidence.vectors) is not None:
            said = f"It embeds text as {vectors.shape[1]:,} numbers, and does not chat."
            return replace(embedding, evidence=replace(embedding.evidence, text=said))
    return trial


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
