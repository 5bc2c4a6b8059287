"""Printing a pool's funnel, and what the command did to it."""

from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cli.common import print_json, print_table, say
from cli.generation_output import generation_json
from cli.jobs import estimates_json, print_estimates
from core.filtering.stages import Queue
from core.phrases import count_of, some_of
from db.enums import SampleUse

if TYPE_CHECKING:
    from core.filtering.funnel import Funnel
    from core.filtering.margins import Margin
    from core.filtering.planning import FilterPlan
    from core.filtering.promotion import Promoted
    from core.filtering.rulings_file import RulingsRead
    from core.filtering.thresholds import Thresholds
    from core.filtering.trust import Trust
    from core.filtering.yields import Yield
    from core.workspace import Workspace


class FilterOutput:
    """Says each thing as it is done, or gathers them into one JSON object."""

    def __init__(self, as_json: bool) -> None:
        self._as_json = as_json
        self._done: dict[str, Any] = {}

    def plan(self, plan: "FilterPlan") -> None:
        if not self._as_json:
            print_estimates(plan.models)
        self._add("estimate", estimates_json(plan.models) | {"notes": plan.notes}, *plan.notes)

    def rulings(self, read: "RulingsRead") -> None:
        counts = ", ".join(f"{count:,} {what}" for what, count in asdict(read).items())
        sentence = f"Rulings: {counts}."
        if read.skipped:
            sentence += " Skipped ones have another person's ruling: see --replace."
        self._add("rulings_read", asdict(read), sentence)

    def drawn(self, use: SampleUse, size: int) -> None:
        sentence = f"Drew {count_of(size, 'candidate')} for the queue '{use}'."
        self._add("drawn", self._done.get("drawn", {}) | {use: size}, sentence)

    def sheet(self, file: Path, queue: Queue, count: int) -> None:
        sentence = f"Wrote {count_of(count, 'candidate')} of the queue '{queue}' to {file}."
        self._add("sheet", {"file": str(file), "queue": queue, "candidates": count}, sentence)

    def promoted(self, promoted: "Promoted") -> None:
        self._add("set", asdict(promoted), promoted.summary)

    def finish(
        self, workspace: "Workspace", project_id: int, funnel: "Funnel", line: str | None
    ) -> None:
        from core.accounts.actor import OPERATOR
        from core.filtering.margins import either_side
        from core.filtering.method import method_of
        from core.filtering.starting import filter_progress
        from core.filtering.trust import measure_trust
        from core.filtering.wording import funnel_notes
        from core.filtering.yields import pool_yields
        from core.generation.progress import bias_notes, pool_generations, unfinished_notes

        where = (workspace, OPERATOR, project_id, funnel.stock.pool_id)
        generations, job = pool_generations(*where), filter_progress(*where)
        notes = funnel_notes(funnel, run="Run `demur filter --resume`.")
        notes += bias_notes(row for each in generations for row in each.rows)
        notes += unfinished_notes(generations)
        notes += job.notes if job else []
        margin = either_side(funnel, line) if line else None
        if self._as_json:
            print_json(
                method_of(workspace, OPERATOR, project_id, funnel)
                | {"items": funnel.promoted, "notes": notes}
                | {"generations": list(map(generation_json, generations))}
                | {"job": job and {"status": job.job.status, "cost": job.cost, "cap": job.cap}}
                | {"scoring": [asdict(each) for each in job.scorers] if job else []}
                | ({"near": _margin_json(funnel, margin)} if margin else {})
                | self._done
            )
            return
        named = some_of(f"{each.name} ({each.status})" for each in generations)
        say(f"The pool '{funnel.stock.name}', from {named}. A triplet counts as three.\n")
        _print_funnel(funnel)
        for note in notes:
            say(note)
        for by, yields in pool_yields(workspace, OPERATOR, funnel).items():
            _print_yields(by, yields)
        _print_trust(measure_trust(workspace, OPERATOR, funnel))
        if line and margin:
            _print_margin(workspace, project_id, funnel, line, margin)

    def _add(self, name: str, value: object, *sentences: str) -> None:
        self._done[name] = value
        if not self._as_json:
            for sentence in sentences:
                say(sentence)


def _print_funnel(funnel: "Funnel") -> None:
    from core.filtering.stages import State
    from core.filtering.wording import reason_title

    rows: list[list[object]] = []
    for step in funnel.steps():
        lost, held = sum(step.dropped.values()), sum(step.waiting.values())
        rows.append([step.stage, step.reached, lost, held, step.passed])
        rows += [[f"- {reason_title(why)}", "", n, "", ""] for why, n in step.dropped.items()]
    print_table(["stage", "reached", "dropped", "waiting", "passed"], rows, empty="")
    say(f"\nThresholds: {', '.join(_as_flags(funnel.stock.thresholds))}.")
    items = f", of which {funnel.promoted:,} are items" if funnel.promoted else ""
    say(f"Kept {funnel.count(State.KEPT):,} of {funnel.count():,}{items}.")


def _as_flags(thresholds: "Thresholds") -> Iterator[str]:
    for name, at in asdict(thresholds).items():
        flag = name.replace("_", "-")
        if isinstance(at, dict):
            yield from (f"quota {path}={most}" for path, most in at.items())
        elif at is True:
            yield flag
        elif at is not None and at is not False:
            yield f"{flag} {at:.15g}"


def _print_yields(by: str, yields: list["Yield"]) -> None:
    def share(value: float | None) -> str:
        return "-" if value is None else f"{value:.0%}"

    say("")
    print_table(
        [by, "asked for", "written", "kept", "yield", "unlike seed", "unlike siblings"],
        (
            (
                each.name,
                each.tally.wanted,
                each.written,
                each.kept,
                *map(share, (each.share_kept, each.from_seed, each.from_siblings)),
            )
            for each in yields
        ),
        empty="",
    )


def _print_trust(trust: "Trust") -> None:
    from core.agreement.wording import in_brief

    if audit := trust.audit:
        say("\n" + " ".join([audit.summary, *audit.notes]))
    if trust.agreement:
        say("")
        rows = [
            (each.scorer, each.basis, each.n, in_brief(each.cohen_kappa))
            for each in trust.agreement
        ]
        print_table(["scorer against people", "on", "n", "Cohen's kappa"], rows, empty="")
    for note in trust.notes:
        say(note)


def _print_margin(
    workspace: "Workspace", project_id: int, funnel: "Funnel", line: str, margin: "Margin"
) -> None:
    from core.accounts.actor import OPERATOR
    from core.filtering.details import near_texts

    for title, side in (("Just passing", margin.passing), ("Just failing", margin.failing)):
        say(f"\n{title} {line.replace('_', '-')}:{'' if side else ' none.'}")
        pairs = [(each.entry, each.near) for each in side if each.near]
        texts = iter(near_texts(workspace, OPERATOR, project_id, funnel, pairs))
        for each in side:
            say(f"  {each.entry.public_id}  {each.value:g}  {' | '.join(each.entry.prompts)}")
            if each.near:
                say(f"    is like: {' | '.join(next(texts))}")


def _margin_json(funnel: "Funnel", margin: "Margin") -> dict[str, Any]:
    from core.filtering.details import candidate_json

    return {
        name: [candidate_json(funnel, each.entry) | {"value": each.value} for each in side]
        for name, side in vars(margin).items()
    }
