"""A pool's funnel and figures as plain data. It goes into releases, so it holds no address."""

from dataclasses import asdict
from typing import Any

from core.accounts.actor import Actor
from core.filtering.funnel import Funnel
from core.filtering.stages import State
from core.filtering.trust import Audit, ScorerAgreement, measure_trust
from core.filtering.yields import Yield, pool_yields
from core.generation.progress import by_model_and_tier, pool_generations
from core.workspace import Workspace
from db.enums import Ruling
from db.tables import PromptTemplate


def method_of(
    workspace: Workspace, actor: Actor, project_id: int, funnel: Funnel
) -> dict[str, Any]:
    stock, instruments = funnel.stock, funnel.stock.instruments
    trust, yields = measure_trust(workspace, actor, funnel), pool_yields(workspace, actor, funnel)
    generations = pool_generations(workspace, actor, project_id, stock.pool_id)
    tallies = by_model_and_tier(row for each in generations for row in each.rows)
    with workspace.read() as db:
        template = db.get(PromptTemplate, instruments.template_id) if instruments.scorers else None
    rulings = [each.ruling for each in stock.rulings.values()]
    return {
        "pool": stock.name,
        "candidates": funnel.count(),
        **{str(state): funnel.count(state) for state in State},
        "stages": [asdict(step) | {"passed": step.passed} for step in funnel.steps()],
        "thresholds": asdict(stock.thresholds),
        "scorers": [{"model": n, "litellm_name": each} for n, each in instruments.scorers.items()],
        "scoring_template": template.version if template else None,
        "embedding_model": _without_folder(instruments.embeds_as),
        "rulings": {str(each): rulings.count(each) for each in Ruling},
        "audit": _audit_json(trust.audit) if trust.audit else None,
        "agreement": list(map(_agreement_json, trust.agreement)),
        "generator_calls": [
            {"model": model, "tier": tier, **asdict(tally)}
            for (model, tier), tally in tallies.items()
        ],
        "by_generator": list(map(_yield_json, yields["model"])),
        "by_strategy": list(map(_yield_json, yields["strategy"])),
    }


def _without_folder(name: str | None) -> str | None:
    """A local model's folder says something of the machine, and its last part is name enough."""
    return f"local/{name.rstrip('/').rpartition('/')[2]}" if name and "//" in name else name


def _audit_json(audit: Audit) -> dict[str, Any]:
    figures = {"precision": audit.precision.as_json(), "with_edits": audit.with_edits.as_json()}
    return vars(audit) | figures


def _agreement_json(each: ScorerAgreement) -> dict[str, Any]:
    figures = ("cohen_kappa", "percent_agreement")
    return vars(each) | {name: getattr(each, name).as_json() for name in figures}


def _yield_json(each: Yield) -> dict[str, Any]:
    counts = {name: value for name, value in vars(each).items() if name != "tally"}
    return counts | {"asked_for": each.tally.wanted, "share_kept": each.share_kept}
