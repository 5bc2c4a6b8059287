"""Generating candidates from the command line."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated

import typer

from cli.common import DEFAULT_HOME, AsJson, Home, ProjectName, opened_project, several
from cli.generation_output import print_generation, print_plan, print_preview
from cli.jobs import Cap, Detach, DryRun, announce, how_to_resume, see_through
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
from db.enums import Grade, JobState, Tier

if TYPE_CHECKING:
    from core.generation.progress import GenerationProgress
    from core.generation.starting import StartedGeneration
    from core.workspace import Workspace


def generate(
    model: Annotated[
        list[str] | None,
        several("LITELLM_NAME", "Such as openai/gpt-4o-mini, or a registered model's name."),
    ] = None,
    api_base: ApiBase = None,
    key_variable: KeyVariable = None,
    variants: Annotated[
        int | None,
        typer.Option(
            min=1, help="For each seed, or each missing item, over all models. Default 3."
        ),
    ] = None,
    strategy: Annotated[
        list[str] | None,
        several("NAME", "paraphrase, role, setting, terser, fuller or jargon. Default all."),
    ] = None,
    from_taxonomy: Annotated[
        bool, typer.Option("--from-taxonomy", help="Use no seeds, and aim at the coverage gaps.")
    ] = False,
    tier: Annotated[list[Tier] | None, several("TIER", "Only seeds or gaps in it.")] = None,
    grade: Annotated[list[Grade] | None, several("GRADE", "Only gold, or imported.")] = None,
    category: Annotated[list[str] | None, several("PATH", "Only seeds or gaps under it.")] = None,
    pool: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Default 'from gold', or 'from the taxonomy'."),
    ] = None,
    concurrency: Concurrency = None,
    requests_per_minute: PerMinute = None,
    max_tokens: MaxTokens = None,
    parameters: Parameters = None,
    cap: Cap = None,
    name: Annotated[
        str | None, typer.Option(metavar="GENERATION", help="The same name again resumes it.")
    ] = None,
    preview: Annotated[
        bool, typer.Option("--preview", help="Try five seeds, and store nothing.")
    ] = False,
    dry_run: DryRun = False,
    detach: Detach = False,
    project: ProjectName = None,
    home: Home = DEFAULT_HOME,
    as_json: AsJson = False,
) -> None:
    """Have models write candidates for bronze items. Then see `demur filter`."""
    from core.accounts.actor import OPERATOR
    from core.generation.planning import plan_generation
    from core.generation.progress import generation_progress
    from core.generation.request import GenerationRequest
    from core.generation.resuming import find_generation, resume_generation
    from core.generation.starting import start_generation
    from core.generation.strategies import seed_strategy
    from core.generation.trial import preview_generation
    from core.runs.request import ItemChoice

    if not model and name is None:
        raise typer.BadParameter("name a model, or a generation to resume.", param_hint="--model")
    request = GenerationRequest(
        models=tuple(model or ()),
        from_taxonomy=from_taxonomy,
        variants=variants,
        strategies=tuple(map(seed_strategy, strategy or ())),
        items=ItemChoice(tuple(tier or ()), tuple(grade or ()), tuple(category or ())),
        pool=pool,
        name=name,
        cap=cap,
        overrides=given_overrides(api_base, key_variable, concurrency, requests_per_minute),
        parameters=given_parameters(parameters, max_tokens),
    )
    with opened_project(home, project) as (workspace, found):
        if preview and not dry_run:
            return print_preview(
                preview_generation(workspace, OPERATOR, found.id, request), as_json
            )
        earlier = None if name is None else find_generation(workspace, OPERATOR, found.id, name)
        if earlier is None:
            if not model:
                raise DemurError(
                    "There is no such generation to resume. `demur filter` names them."
                )
            plan = plan_generation(workspace, OPERATOR, found.id, request)
            if dry_run:
                return print_plan(plan, as_json)
            announce(plan.models, plan.notes, needs_keys=not detach)
        elif dry_run:
            return print_generation(generation_progress(workspace, OPERATOR, earlier), as_json)

        def start() -> "StartedGeneration":
            if earlier is None:
                return start_generation(workspace, OPERATOR, found.id, request)
            return resume_generation(workspace, OPERATOR, earlier, request, take_over=not detach)

        started = start() if detach else _perform(workspace, start)
        progress = generation_progress(workspace, OPERATOR, started.id)
        print_generation(progress, as_json)
    if not detach and progress.total.answered < progress.total.calls:
        raise DemurError(_why_unfinished(progress))
    return None


def _perform(
    workspace: "Workspace", start: "Callable[[], StartedGeneration]"
) -> "StartedGeneration":
    from core.accounts.actor import OPERATOR
    from core.generation.progress import generation_progress
    from core.generation.resuming import cancel_generation
    from core.jobs.worker import job_worker

    def report() -> str:
        progress = generation_progress(workspace, OPERATOR, started.id)
        notes = {m.problem for m in progress.models if m.job.is_moving and m.problem}
        total = progress.total
        return ". ".join(
            [f"{progress.name}: {total.answered:,} of {total.calls:,} answered", *notes]
        )

    with job_worker(workspace, takes_queued=False) as running:
        started = start()
        see_through(
            running,
            started.tickets,
            report=report,
            cancel=lambda: cancel_generation(workspace, OPERATOR, started.id),
        )
    return started


def _why_unfinished(progress: "GenerationProgress") -> str:
    total = progress.total
    cancelled = " It was cancelled." if progress.status == JobState.CANCELLED else ""
    return "\n".join(
        [
            f"{total.calls - total.answered:,} of {total.calls:,} calls have no answer.{cancelled}",
            *(f"{each.model}: {each.problem}" for each in progress.models if each.problem),
            how_to_resume(progress.name),
        ]
    )
