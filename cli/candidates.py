"""Listing a pool's candidates, and showing one's lineage."""

import json
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated, Any

import typer

from cli.common import (
    DEFAULT_HOME,
    AsJson,
    Home,
    ProjectName,
    opened_project,
    print_json,
    print_json_list,
    print_table,
    say,
)
from cli.filtering import PoolName
from core.filtering.stages import Stage, State
from core.phrases import excerpt

if TYPE_CHECKING:
    from core.filtering.details import CandidateDetails
    from core.generation.spoilt_replies import SpoiltReply


def candidates(
    candidate: Annotated[
        str | None, typer.Argument(metavar="[ID]", help="A candidate, or the item that it became.")
    ] = None,
    pool: PoolName = None,
    state: Annotated[State | None, typer.Option(help="Only these.")] = None,
    stage: Annotated[
        Stage | None, typer.Option(help="Only those that it dropped or holds.")
    ] = None,
    replies: Annotated[
        bool, typer.Option("--replies", help="List the refused, broken and failed replies instead.")
    ] = False,
    project: ProjectName = None,
    home: Home = DEFAULT_HOME,
    as_json: AsJson = False,
) -> None:
    """List a pool's candidates with their fates, or show all that is known of one."""
    from core.accounts.actor import OPERATOR
    from core.filtering.details import candidate_details, candidate_json, locate
    from core.filtering.funnel import pool_funnel
    from core.generation.pools import find_pool
    from core.generation.spoilt_replies import spoilt_replies

    if replies and (candidate or state or stage):
        raise typer.BadParameter("give it with no ID, --state or --stage.", param_hint="--replies")
    with opened_project(home, project) as (workspace, found):
        if candidate:
            pool_id, candidate = locate(workspace, OPERATOR, found.id, candidate)
        else:
            pool_id = find_pool(workspace, OPERATOR, found.id, pool)
        if replies:
            return _print_replies(spoilt_replies(workspace, OPERATOR, found.id, pool_id), as_json)
        funnel = pool_funnel(workspace, OPERATOR, found.id, pool_id)
        if candidate:
            details = candidate_details(workspace, OPERATOR, funnel, candidate)
            whole = candidate_json(funnel, details.entry) | _lineage(details)
            return (
                print_json(whole)
                if as_json
                else say(json.dumps(whole, indent=2, ensure_ascii=False))
            )
    rows = (candidate_json(funnel, entry) for entry in funnel.having(state, stage))
    if as_json:
        return print_json_list("candidates", rows, pool=funnel.stock.name)
    return print_table(
        ["id", "state", "stage", "reason", "prompt"],
        (
            (*(row[name] for name in ("id", "state", "stage", "reason")), row["prompts"][0])
            for row in rows
        ),
        empty="There are none.",
    )


def _print_replies(replies: list["SpoiltReply"], as_json: bool) -> None:
    from core.runs.responses import parsed_body

    if as_json:
        plain = ("generation", "model", "strategy", "status", "note")
        rows = (
            {name: getattr(each, name) for name in plain}
            | {"tier": each.source.kind, "seeds": each.source.seeds, "raw": parsed_body(each.raw)}
            for each in replies
        )
        return print_json_list("replies", rows)
    for each in replies:
        say(f"{each.model}, {each.strategy}, {each.source.kind}: {each.status}. {each.note}")
        say(f"  from: {excerpt(each.source.title, 200)}\n  raw: {excerpt(each.raw or 'none', 600)}")
    return None if replies else say("There are none.")


def _lineage(details: "CandidateDetails") -> dict[str, Any]:
    from core.runs.responses import parsed_body

    plain = ("generation", "template_version", "litellm_name", "model_version", "parameters")
    return {name: getattr(details, name) for name in (*plain, "request")} | {
        "written": details.entry.prompts,
        "raw": parsed_body(details.raw),
        "scorers": [
            asdict(each) | {"marks": each.marks and each.marks._asdict()} for each in details.scores
        ],
        "rulings": [asdict(each) | {"at": each.at.isoformat()} for each in details.rulings],
    }
