"""A pool's funnel and figures as plain data. It goes into releases, so it holds no address."""

from dataclasses import asdict, replace
from typing import Any

from sqlmodel import Session, col, select

from core.accounts.actor import Actor
from core.filtering.funnel import Funnel
from core.filtering.stages import State
from core.filtering.stock import PoolStock, take_stock
from core.filtering.trust import PrecisionAudit, ScorerAgreement, audit_of, measure_trust
from core.filtering.yields import Yield, pool_yields
from core.generation.progress import by_model_and_tier, pool_generations
from core.workspace import Workspace
from db.enums import Ruling, SampleUse
from db.tables import Lineage, Pool, Promotion, PromptTemplate, Sample


def method_of(
    workspace: Workspace, actor: Actor, project_id: int, funnel: Funnel
) -> dict[str, Any]:
    stock, instruments = funnel.stock, funnel.stock.instruments
    trust, yields = measure_trust(workspace, actor, funnel), pool_yields(workspace, actor, funnel)
    generations = pool_generations(workspace, actor, project_id, stock.pool_id)
    tallies = by_model_and_tier(row for each in generations for row in each.rows)
    with workspace.read() as db:
        template = db.get(PromptTemplate, instruments.template_id) if instruments.scorers else None
    return {
        "pool": stock.name,
        "candidates": funnel.count(),
        **{str(state): funnel.count(state) for state in State},
        "stages": [asdict(step) | {"passed": step.passed} for step in funnel.steps()],
        "overruled": funnel.overruled,
        "over_quota": funnel.is_over_quota,
        "thresholds": asdict(stock.thresholds),
        "scorers": [{"model": n, "litellm_name": each} for n, each in instruments.scorers.items()],
        "scoring_template": template.version if template else None,
        "embedding_model": _without_folder(instruments.embeds_as),
        "rulings": _rulings(stock),
        "audit": _audit_json(trust.audit) if trust.audit else None,
        "agreement": list(map(_agreement_json, trust.agreement)),
        "generator_calls": [
            {"model": model, "tier": tier, **asdict(tally)}
            for (model, tier), tally in tallies.items()
        ],
        "by_generator": list(map(_yield_json, yields["model"])),
        "by_strategy": list(map(_yield_json, yields["strategy"])),
    }


def audited_since(db: Session, promotion: Promotion) -> dict[str, Any]:
    """What to lay over its method, if an audit of the same candidates went on after it."""
    samples = select(Sample).where(
        Sample.pool_id == promotion.pool_id, Sample.use == SampleUse.AUDIT
    )
    made = select(Lineage.candidate_id).join(Promotion)
    items = set(
        db.exec(made.where(Promotion.pool_id == promotion.pool_id, Promotion.id <= promotion.id))
    )
    for sample in db.exec(samples.order_by(col(Sample.id).desc())).all():
        if sample.created_at <= promotion.created_at or set(sample.population) == items:
            stock = take_stock(
                db, db.get_one(Pool, promotion.pool_id).project_id, promotion.pool_id
            )
            drawn = (stock.rulings[id_] for id_ in sample.drawn if id_ in stock.rulings)
            if any(ruling.created_at > promotion.created_at for ruling in drawn):
                audit = audit_of(stock, sample, items)
                late = (
                    "Some of its rulings came after the items were made, and changed none of them."
                )
                return {
                    "audit": _audit_json(replace(audit, notes=[*audit.notes, late])),
                    "rulings": _rulings(stock),
                }
            break
    return {}


def _rulings(stock: PoolStock) -> dict[str, int]:
    given = [each.ruling for each in stock.rulings.values()]
    return {str(each): given.count(each) for each in Ruling}


def _without_folder(name: str | None) -> str | None:
    """A local model's folder says something of the machine, and its last part is name enough."""
    return f"local/{name.rstrip('/').rpartition('/')[2]}" if name and "//" in name else name


def _audit_json(audit: PrecisionAudit) -> dict[str, Any]:
    figures = {"precision": audit.precision.as_json(), "with_edits": audit.with_edits.as_json()}
    return vars(audit) | figures


def _agreement_json(each: ScorerAgreement) -> dict[str, Any]:
    figures = ("cohen_kappa", "percent_agreement")
    return vars(each) | {name: getattr(each, name).as_json() for name in figures}


def _yield_json(each: Yield) -> dict[str, Any]:
    counts = {name: value for name, value in vars(each).items() if name != "tally"}
    return counts | {"asked_for": each.tally.wanted, "share_kept": each.share_kept}
