"""Printing a generation: its plan, its preview, and what came of it."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from cli.common import print_json, print_table, say
from cli.jobs import estimates_json, print_estimates
from core.errors import DemurError
from core.phrases import count_of
from db.enums import ReplyStatus

if TYPE_CHECKING:
    from core.generation.planning import GenerationPlan
    from core.generation.progress import GenerationProgress
    from core.generation.trial import GenerationPreview, Tried


def print_plan(plan: "GenerationPlan", as_json: bool) -> None:
    if as_json:
        print_json(_plan_json(plan))
    else:
        say(" ".join([plan.summary, *plan.notes]))
        print_estimates(plan.models)


def print_preview(preview: "GenerationPreview", as_json: bool) -> None:
    from core.models.costs import dollars

    if as_json:
        tried = list(map(_tried_json, preview.tried))
        print_json(_plan_json(preview.plan) | {"preview": tried, "preview_cost": preview.cost})
    else:
        for each in preview.tried:
            ask, reading = each.ask, each.reading
            say(f"{ask.model}, {ask.strategy}: {reading.status}. {reading.note or ''}".rstrip())
            for text in ask.source.seeds or [ask.source.title]:
                say(f"  from: {text}")
            for text in (text for prompts in reading.entries for text in prompts):
                say(f"  gave: {text}")
        say(f"\nNothing was stored. The preview's cost: {dollars(preview.cost)}. The full job:")
        print_plan(preview.plan, as_json)
    if failed := [each for each in preview.tried if each.reading.status is ReplyStatus.FAILED]:
        raise DemurError(f"{failed[0].ask.model}: {failed[0].reading.note}")


def print_generation(progress: "GenerationProgress", as_json: bool) -> None:
    from core.generation.progress import bias_notes, by_model_and_tier
    from core.models.costs import dollars

    total, tallies = progress.total, by_model_and_tier(progress.rows)
    if as_json:
        rows = [{"model": m, "tier": tier, **asdict(each)} for (m, tier), each in tallies.items()]
        print_json(generation_json(progress) | {"pool": progress.pool, "by_model_and_tier": rows})
        return
    print_table(
        ["model", "tier", "calls", "refused", "broken", "failed", "asked for", "candidates"],
        (
            (*key, each.calls, each.refused, each.broken, each.failed, each.wanted, each.candidates)
            for key, each in tallies.items()
        ),
        empty="",
    )
    say(
        f"{progress.name} ({progress.status}): {count_of(total.candidates, 'candidate')} in the "
        f"pool '{progress.pool}', {count_of(total.refused, 'generator refusal')}. "
        f"Cost: {dollars(progress.cost)}."
    )
    for note in bias_notes(progress.rows):
        say(note)
    if total.refused or total.broken or total.failed:
        say("To read those replies, run `demur candidates --replies`.")


def generation_json(progress: "GenerationProgress") -> dict[str, Any]:
    total = progress.total
    return {
        "candidates": total.candidates,
        "generator_refusals": total.refused,
        "broken_replies": total.broken,
        "failed": total.failed,
        "calls": total.calls,
        "asked_for": total.wanted,
        "name": progress.name,
        "status": progress.status,
        "cost": progress.cost,
    }


def _plan_json(plan: "GenerationPlan") -> dict[str, Any]:
    counts = {"sources": plan.sources, "asked_for": plan.candidates, "notes": plan.notes}
    return counts | estimates_json(plan.models)


def _tried_json(tried: "Tried") -> dict[str, Any]:
    ask, reading = tried.ask, tried.reading
    return {
        "model": ask.model,
        "strategy": ask.strategy,
        "seeds": ask.source.seeds,
        "category": ask.source.category,
        "scenario": ask.source.scenario,
        "status": reading.status,
        "note": reading.note,
        "entries": reading.entries,
        "text": tried.text,
    }
