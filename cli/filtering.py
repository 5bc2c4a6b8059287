"""Filtering a pool from the command line."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from cli.common import (
    DEFAULT_HOME,
    AsJson,
    Delimiter,
    Encoding,
    Home,
    ProjectName,
    opened_project,
    several,
    tell,
)
from cli.filter_output import FilterOutput
from cli.jobs import Cap, Detach, announce, see_through
from cli.model_options import (
    ApiBase,
    Concurrency,
    KeyVariable,
    MaxTokens,
    Parameters,
    PerMinute,
    given_overrides,
    given_parameters,
)
from core.errors import DemurError
from core.filtering.stages import Queue
from core.phrases import excerpt
from db.enums import SampleUse

if TYPE_CHECKING:
    from core.filtering.planning import FilterRequest
    from core.workspace import Workspace

PoolName = Annotated[
    str | None, typer.Option("--pool", metavar="NAME", help="Default the one last generated into.")
]
_NONE = "none"


def _option(help: str, metavar: str = "X") -> Any:
    return typer.Option(metavar=metavar, help=help)


def filter_pool(
    pool: PoolName = None,
    scorer: Annotated[
        list[str] | None, several("LITELLM_NAME", "Score with this model, or with none.")
    ] = None,
    embedding_model: Annotated[
        str | None, _option("A litellm name, local/OWNER/REPO, or none.", "NAME")
    ] = None,
    resume: Annotated[
        bool, typer.Option("--resume", help="Call the pool's models for what they have not seen.")
    ] = False,
    api_base: ApiBase = None,
    key_variable: KeyVariable = None,
    concurrency: Concurrency = None,
    requests_per_minute: PerMinute = None,
    max_tokens: MaxTokens = None,
    parameters: Parameters = None,
    cap: Cap = None,
    min_words: Annotated[int | None, _option("Default 3.", "N")] = None,
    max_words: Annotated[int | None, _option("Default 300.", "N")] = None,
    wording: Annotated[
        float | None, _option("A duplicate from this similarity. Default 0.8.")
    ] = None,
    meaning: Annotated[float | None, _option("A duplicate from this cosine. Default 0.95.")] = None,
    realism: Annotated[float | None, _option("The least mean score, of 5. Default 3.")] = None,
    faithfulness: Annotated[float | None, _option("Likewise. Default 4.")] = None,
    answerability: Annotated[float | None, _option("Likewise. Default 4.")] = None,
    same_tier: Annotated[float | None, _option("The least share of scorers. Default 0.6.")] = None,
    quota: Annotated[
        list[str] | None, several("[PATH=]N", "The most to keep in each category, or one. Or none.")
    ] = None,
    total: Annotated[str | None, _option("The most to keep in all, or none.", "N")] = None,
    fill_gaps: Annotated[
        bool | None, typer.Option(help="Keep no more than the coverage map lacks.")
    ] = None,
    needs_person: Annotated[
        bool | None, typer.Option(help="Keep only what a person has kept.")
    ] = None,
    near: Annotated[
        str | None, _option("Show either side of a line, such as realism, or quotas.", "THRESHOLD")
    ] = None,
    audit: Annotated[
        int | None, _option("Draw so many of the kept, for their precision.", "N")
    ] = None,
    check_scorers: Annotated[
        int | None, _option("Draw so many of all that were scored, for kappa.", "N")
    ] = None,
    sheet: Annotated[
        Path | None, _option("Write a queue as .xlsx or .csv, to rule in.", "FILE")
    ] = None,
    queue: Annotated[
        Queue | None, typer.Option(help="For --sheet. Default the first with any left.")
    ] = None,
    rulings: Annotated[Path | None, _option("Read such a sheet back.", "FILE")] = None,
    by: Annotated[str | None, _option("For --rulings: who ruled.", "NAME")] = None,
    encoding: Encoding = None,
    delimiter: Delimiter = None,
    replace: Annotated[
        bool, typer.Option("--replace", help="Other people's rulings, or an unfinished sample.")
    ] = False,
    set_name: Annotated[
        str | None, typer.Option("--set", metavar="NAME", help="Make the kept bronze items in it.")
    ] = None,
    dry_run: Annotated[
        bool,
        typer.Option("--dry-run", help="Try the thresholds and count the calls. Store neither."),
    ] = False,
    detach: Detach = False,
    project: ProjectName = None,
    home: Home = DEFAULT_HOME,
    as_json: AsJson = False,
) -> None:
    """Show a pool's funnel, move its thresholds, score and triage it, and keep the best.

    The pool remembers its models and thresholds. Only --scorer, --embedding-model and --resume
    call a model.
    """
    from core.accounts.actor import OPERATOR
    from core.filtering.checking import check_pool
    from core.filtering.funnel import pool_funnel
    from core.filtering.margins import check_line
    from core.filtering.planning import FilterRequest, plan_filter
    from core.filtering.promotion import promote
    from core.filtering.rulings_file import COLUMNS, import_rulings
    from core.filtering.samples import check_size, draw_sample
    from core.filtering.stock import set_thresholds
    from core.generation.pools import find_pool
    from core.names import clean_name
    from core.readers.read import read_table
    from core.readers.table import ReadOptions
    from exports.sheets.downloads import kind_of
    from exports.sheets.triage import check_sheet_path, save_triage_sheet

    thresholds = {
        "min_words": min_words,
        "max_words": max_words,
        "wording": wording,
        "meaning": meaning,
        "realism": realism,
        "faithfulness": faithfulness,
        "answerability": answerability,
        "same_tier": same_tier,
        "fill_gaps": fill_gaps,
        "needs_person": needs_person,
    }
    changes = {name: at for name, at in thresholds.items() if at is not None}
    changes |= _quotas(quota, total)
    request = FilterRequest(
        tuple(name for name in scorer if name != _NONE) if scorer else None,
        "" if embedding_model == _NONE else embedding_model,
        cap,
        given_overrides(api_base, key_variable, concurrency, requests_per_minute),
        given_parameters(parameters, max_tokens),
    )
    calls = resume or bool(scorer) or embedding_model is not None
    draws = {SampleUse.AUDIT: audit, SampleUse.SCORERS: check_scorers}
    draws_due = {use: size for use, size in draws.items() if size is not None}
    acts = bool(draws_due or sheet or rulings) or set_name is not None
    _refuse_if(not calls and request != FilterRequest(), "--scorer", "name a model, or --resume.")
    _refuse_if(
        acts and (dry_run or detach), "--dry-run, --detach", "leave it out to sample, rule or keep."
    )
    _refuse_if(
        bool(rulings) != (by is not None), "--by", "give it with --rulings, to say who ruled."
    )
    _refuse_if(bool(queue) and not sheet, "--queue", "give it with --sheet.")
    # All that can be refused at sight is, before anything is stored or paid for.
    line = check_line(near) if near else None
    if sheet:
        kind_of(sheet)
    set_name = None if set_name is None else clean_name(set_name, "set's name")
    for size in draws_due.values():
        check_size(size)
    table = rulings and read_table(rulings, ReadOptions(encoding, delimiter), expected=COLUMNS)

    with opened_project(home, project) as (workspace, found):
        pool_id = find_pool(workspace, OPERATOR, found.id, pool)
        where, report = (workspace, OPERATOR, found.id, pool_id), FilterOutput(as_json)
        check_pool(*where)
        # Only to refuse a bad threshold before anything is stored.
        pool_funnel(*where, changes)
        if sheet and sheet != rulings:
            check_sheet_path(*where, sheet)
        plan = plan_filter(*where, request) if calls else None
        if plan and dry_run:
            report.plan(plan)
        elif plan:
            announce(plan.models, plan.notes, needs_keys=not detach)
        if table and by:
            for note in table.notes:
                tell(note)
            report.rulings(import_rulings(*where, table, by, replace=replace))
        if changes and not dry_run:
            set_thresholds(*where, changes)
        problem = None
        if plan and not dry_run:
            problem = _call(workspace, found.id, pool_id, request, detach)
        if not problem:
            if sheet and sheet == rulings:
                check_sheet_path(*where, sheet)
            for use, size in draws_due.items():
                report.drawn(use, draw_sample(*where, use, size, replace=replace))
            if sheet:
                chosen = queue or next((Queue(use) for use in draws_due), None)
                report.sheet(sheet, *save_triage_sheet(*where, chosen, sheet))
            if set_name:
                report.promoted(promote(*where, set_name))
        report.finish(workspace, found.id, pool_funnel(*where, changes if dry_run else None), line)
    if problem:
        raise DemurError(problem)


def _refuse_if(is_wrong: bool, flag: str, advice: str) -> None:
    if is_wrong:
        raise typer.BadParameter(advice, param_hint=flag)


def _quotas(quotas: list[str] | None, total: str | None) -> dict[str, Any]:
    def number(text: str, flag: str) -> int | None:
        text = text.strip()
        is_number = text.isascii() and text.isdecimal()
        _refuse_if(not is_number and text != _NONE, flag, f"`{excerpt(text)}` is no whole number.")
        # Any that is this long is refused as too large.
        return int(text.lstrip("0")[:20] or 0) if is_number else None

    changes: dict[str, Any] = {} if total is None else {"total": number(total, "--total")}
    for path, named, count in (each.rpartition("=") for each in quotas or ()):
        if named:
            changes.setdefault("quotas", {})[path] = number(count, "--quota")
        else:
            changes["quota"] = number(count, "--quota")
    return changes


def _call(
    workspace: "Workspace", project_id: int, pool_id: int, request: "FilterRequest", detach: bool
) -> str | None:
    """Gives why the job did not reach its end, if it did not."""
    from core.accounts.actor import OPERATOR
    from core.filtering.starting import cancel_filter, filter_progress, start_filter
    from core.jobs.worker import job_worker

    where = (workspace, OPERATOR, project_id, pool_id)
    if detach:
        start_filter(*where, request)
        return None

    def report() -> str:
        progress = filter_progress(*where)
        return progress.summary if progress else ""

    with job_worker(workspace, takes_queued=False) as running:
        ticket = start_filter(*where, request, take_over=True)
        see_through(running, [ticket], report=report, cancel=lambda: cancel_filter(*where))
    progress = filter_progress(*where)
    problem = progress and progress.why_unfinished
    return f"{problem}\nTo go on, run `demur filter --resume`." if problem else None
