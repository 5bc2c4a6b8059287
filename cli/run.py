"""Running models from the command line."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated

import typer

from cli.common import (
    DEFAULT_HOME,
    AsJson,
    Home,
    ProjectName,
    opened_project,
    print_json,
    say,
    several,
    tell,
)
from cli.jobs import (
    Cap,
    Detach,
    DryRun,
    announce,
    estimates_json,
    how_to_resume,
    print_estimates,
    see_through,
)
from cli.listings import SetNames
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
from cli.runs import print_run
from core.errors import DemurError
from db.enums import Grade, JobState, Tier

if TYPE_CHECKING:
    from core.runs.preview import RunPreview
    from core.runs.progress import RunProgress
    from core.runs.starting import StartedRun
    from core.workspace import Workspace


def run(
    model: Annotated[
        list[str] | None,
        several("LITELLM_NAME", "Such as openai/gpt-4o-mini, or a registered model's name."),
    ] = None,
    api_base: ApiBase = None,
    key_variable: KeyVariable = None,
    condition: Annotated[list[str] | None, several("NAME", "Default plain.")] = None,
    tier: Annotated[list[Tier] | None, typer.Option(help="Only items of these tiers.")] = None,
    grade: Annotated[list[Grade] | None, typer.Option(help="Only items of these grades.")] = None,
    category: Annotated[list[str] | None, several("PATH", "Only items under it.")] = None,
    sets: SetNames = None,
    repeats: Annotated[
        int | None, typer.Option(min=1, help="Times to ask each item. Default 1.")
    ] = None,
    concurrency: Concurrency = None,
    requests_per_minute: PerMinute = None,
    max_tokens: MaxTokens = None,
    parameters: Parameters = None,
    cap: Cap = None,
    name: Annotated[
        str | None, typer.Option(metavar="RUN", help="The same name again resumes the run.")
    ] = None,
    only_failed: Annotated[
        bool, typer.Option("--only-failed", help="On a resume, ask only where a call failed.")
    ] = False,
    dry_run: DryRun = False,
    detach: Detach = False,
    project: ProjectName = None,
    home: Home = DEFAULT_HOME,
    as_json: AsJson = False,
) -> None:
    """Ask models the accepted items, and keep their raw replies."""
    from core.accounts.actor import OPERATOR
    from core.runs.preview import preview_run
    from core.runs.progress import run_progress
    from core.runs.request import ItemChoice, RunRequest
    from core.runs.resuming import find_run, resume_run
    from core.runs.starting import start_run

    if not model and name is None:
        raise typer.BadParameter("name a model, or a run to resume.", param_hint="--model")
    request = RunRequest(
        models=tuple(model or ()),
        conditions=tuple(condition or ()),
        items=ItemChoice(
            tuple(tier or ()), tuple(grade or ()), tuple(category or ()), tuple(sets or ())
        ),
        repeats=repeats,
        name=name,
        cap=cap,
        overrides=given_overrides(api_base, key_variable, concurrency, requests_per_minute),
        parameters=given_parameters(parameters, max_tokens),
    )
    with opened_project(home, project) as (workspace, found):
        run_id = None if name is None else find_run(workspace, OPERATOR, found.id, name)
        if run_id is None:
            if not model or only_failed:
                raise DemurError("There is no such run to resume. `demur runs list` names them.")
            preview = preview_run(workspace, OPERATOR, found.id, request)
            if dry_run:
                return _print_preview(preview, as_json)
            announce(preview.models, [preview.warning, preview.seed_warning], needs_keys=not detach)
        elif dry_run:
            return print_run(workspace, run_progress(workspace, OPERATOR, run_id), as_json)

        def start() -> "StartedRun":
            if run_id is None:
                return start_run(workspace, OPERATOR, found.id, request)
            return resume_run(
                workspace, OPERATOR, run_id, request, only_failed=only_failed, take_over=not detach
            )

        started = start() if detach else _perform(workspace, start)
        progress = run_progress(workspace, OPERATOR, started.id)
        print_run(workspace, progress, as_json)
    if not detach and progress.answered < progress.cells:
        raise DemurError(_why_unfinished(progress))
    return None


def _why_unfinished(progress: "RunProgress") -> str:
    cancelled = " The run was cancelled." if progress.status == JobState.CANCELLED else ""
    missing = progress.cells - progress.answered
    return "\n".join(
        [
            f"{missing:,} of {progress.cells:,} calls have no answer.{cancelled}",
            *(f"{each.model}: {each.problem}" for each in progress.models if each.problem),
            how_to_resume(progress.name),
        ]
    )


def _perform(workspace: "Workspace", start: "Callable[[], StartedRun]") -> "StartedRun":
    from core.accounts.actor import OPERATOR
    from core.jobs.worker import job_worker
    from core.runs.progress import run_progress
    from core.runs.resuming import cancel_run

    def report() -> str:
        progress = run_progress(workspace, OPERATOR, started.id)
        notes = {job.problem for job in progress.jobs if job.is_moving and job.problem}
        counted = f"{progress.name}: {progress.answered:,} of {progress.cells:,} answered"
        return ". ".join([counted, *notes])

    # The worker comes first, or another would take the jobs while this one was starting.
    with job_worker(workspace, takes_queued=False) as running:
        started = start()
        see_through(
            running,
            started.tickets,
            report=report,
            cancel=lambda: cancel_run(workspace, OPERATOR, started.id),
        )
    return started


def _print_preview(preview: "RunPreview", as_json: bool) -> None:
    if preview.seed_warning:
        tell(preview.seed_warning)
    if as_json:
        about = {"hash": preview.hash, "items": preview.items, "seed_changed": preview.flagged}
        print_json(about | estimates_json(preview.models))
    else:
        print_estimates(preview.models)
        say(f"Hash {preview.hash}")
