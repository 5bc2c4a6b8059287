"""Batches: samples of responses for people to label."""

from typing import Annotated, Any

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
    tell,
)
from cli.default_list import ListsByDefault
from core.batches.plan import BatchPlan, Factor
from core.phrases import excerpt
from db.enums import BatchDesign, Tier

batch_commands = typer.Typer(
    cls=ListsByDefault, help="Draw samples for people to label. Alone, it lists them."
)

BatchName = Annotated[str, typer.Argument(metavar="BATCH", help="The batch's name.")]
People = Annotated[
    list[str] | None, typer.Option("--person", metavar="NAME", help="Who takes part. Repeat it.")
]
_USUAL = BatchPlan()


def _names(help_: str, flag: str) -> Any:
    return typer.Option(flag, metavar="NAME", help=help_)


@batch_commands.command("list")
def list_(project: ProjectName = None, home: Home = DEFAULT_HOME, as_json: AsJson = False) -> None:
    """List the batches with their progress, the oldest first."""
    from cli.batch_output import batch_json, batch_row
    from core.accounts.actor import OPERATOR
    from core.batches.managing import list_batches
    from core.batches.wording import NO_BATCH

    with opened_project(home, project) as (workspace, found):
        batches = list_batches(workspace, OPERATOR, found.id)
    if as_json:
        print_json({"batches": [batch_json(batch) for batch in batches]})
        return
    print_table(
        ["batch", "design", "status", "labels", "drawn", "complete", "leased", "stranded"],
        map(batch_row, batches),
        empty=f"{NO_BATCH} Draw one with `demur batches draw`.",
    )


@batch_commands.command()
def draw(
    size: Annotated[
        int | None, typer.Option(metavar="N", help=f"How many responses. Default: {_USUAL.size}.")
    ] = None,
    design: Annotated[
        BatchDesign | None, typer.Option(help="Default: random, or stratified with --by.")
    ] = None,
    by: Annotated[
        list[Factor] | None,
        typer.Option(help="What to stratify by. Repeat it. The last two are a judge's."),
    ] = None,
    proportional: Annotated[
        bool, typer.Option("--proportional", help="Draw by each stratum's size, and not evenly.")
    ] = False,
    strata: Annotated[
        list[str] | None,
        typer.Option("--stratum", metavar="NAME=N", help="Each one's size, in place of --size."),
    ] = None,
    judges: Annotated[
        list[str] | None, _names("Whose label, doubts or ties count. Repeat it.", "--judge")
    ] = None,
    run: Annotated[str | None, _names("Only from this run.", "--run")] = None,
    models: Annotated[list[str] | None, _names("Only this model's. Repeat it.", "--model")] = None,
    tiers: Annotated[
        list[Tier] | None, typer.Option("--tier", help="Only this tier. Repeat it.")
    ] = None,
    labels_per_response: Annotated[
        int, typer.Option(metavar="N", help="Each is from another person.")
    ] = _USUAL.labels_per_response,
    overlap: Annotated[
        float, typer.Option(metavar="SHARE", help="The share that gets as many. The rest get one.")
    ] = _USUAL.overlap,
    people: People = None,
    check_every: Annotated[
        int, typer.Option(metavar="N", help="A hidden check comes once in so many. 0 for none.")
    ] = _USUAL.check_every,
    seed: Annotated[
        int | None, typer.Option(metavar="N", help="Left out, one is chosen and kept.")
    ] = None,
    name: Annotated[str, _names("Left out, it is numbered.", "--name")] = "",
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Show the strata and labels, and draw nothing.")
    ] = False,
    project: ProjectName = None,
    home: Home = DEFAULT_HOME,
    as_json: AsJson = False,
) -> None:
    """Draw a batch. Each response's probability of being drawn is kept."""
    from cli.batch_output import batch_json, plan_json, print_batch, print_plan
    from core.accounts.actor import OPERATOR
    from core.batches.drawing import draw_batch, preview_batch
    from core.batches.listing import draw_choices
    from core.batches.managing import find_batch
    from core.batches.wording import as_drawn, cautions

    if strata and (size is not None or proportional):
        raise typer.BadParameter("leave out --size and --proportional.", param_hint="--stratum")
    plan = BatchPlan(
        name=name,
        size=_USUAL.size if size is None else size,
        design=design or (BatchDesign.STRATIFIED if by or strata else BatchDesign.RANDOM),
        run=run,
        models=tuple(models or ()),
        tiers=tuple(tiers or ()),
        by=tuple(by or ()),
        proportional=proportional,
        sizes=_sizes(strata or []),
        judges=tuple(judges or ()),
        labels_per_response=labels_per_response,
        overlap=overlap,
        people=tuple(people or ()),
        check_every=check_every,
        seed=seed,
    )
    with opened_project(home, project) as (workspace, found):
        scope = (workspace, OPERATOR, found.id)
        batch = None if dry_run else find_batch(*scope, draw_batch(*scope, plan))
        preview = as_drawn(batch) if batch else preview_batch(*scope, plan)
        warnings = list(cautions(preview, draw_choices(*scope)))
    for warning in warnings:
        tell(warning)
    if as_json:
        result = batch_json(batch) if batch else plan_json(preview)
        print_json(result | {"dry_run": dry_run, "warnings": warnings})
    elif batch:
        print_batch(batch)
    else:
        print_plan(preview)
        say("Nothing was drawn.")


def _sizes(pairs: list[str]) -> dict[str, int]:
    sizes: dict[str, int] = {}
    for pair in pairs:
        name, _, size = (part.strip() for part in pair.rpartition("="))
        if not name or not size.isdecimal() or len(size) > 9:
            problem = f'write it as "judged refusal=100", and not `{excerpt(pair)}`.'
            raise typer.BadParameter(problem, param_hint="--stratum")
        if name in sizes:
            raise typer.BadParameter(f"`{excerpt(name)}` comes twice.", param_hint="--stratum")
        sizes[name] = int(size)
    return sizes


@batch_commands.command()
def show(
    name: BatchName, project: ProjectName = None, home: Home = DEFAULT_HOME, as_json: AsJson = False
) -> None:
    """Show a batch's design, strata and progress. With --json, each drawn response too."""
    from cli.batch_output import batch_json, print_batch
    from core.accounts.actor import OPERATOR
    from core.batches.listing import drawn_responses
    from core.batches.managing import find_batch

    with opened_project(home, project) as (workspace, found):
        batch = find_batch(workspace, OPERATOR, found.id, name)
        if as_json:
            drawn = drawn_responses(workspace, OPERATOR, found.id, name)
            print_json_list("responses", map(vars, drawn), **batch_json(batch))
        else:
            print_batch(batch)


@batch_commands.command()
def close(
    name: BatchName, project: ProjectName = None, home: Home = DEFAULT_HOME, as_json: AsJson = False
) -> None:
    """Offer a batch to nobody. Its labels still count."""
    _switch(name, project, home, as_json, closed=True)


@batch_commands.command()
def reopen(
    name: BatchName, project: ProjectName = None, home: Home = DEFAULT_HOME, as_json: AsJson = False
) -> None:
    """Offer a closed batch again."""
    _switch(name, project, home, as_json, closed=False)


def _switch(name: str, project: str | None, home: Home, as_json: bool, *, closed: bool) -> None:
    from cli.batch_output import batch_json
    from core.accounts.actor import OPERATOR
    from core.batches.managing import find_batch, set_closed
    from core.batches.wording import status_of

    with opened_project(home, project) as (workspace, found):
        set_closed(workspace, OPERATOR, found.id, name, closed)
        batch = find_batch(workspace, OPERATOR, found.id, name)
    if as_json:
        print_json(batch_json(batch))
    else:
        say(f"{batch.name}: {status_of(batch)}.")


@batch_commands.command("people")
def people_(
    name: BatchName,
    people: People = None,
    everyone: Annotated[
        bool, typer.Option("--everyone", help="Open it to everyone who may label.")
    ] = False,
    project: ProjectName = None,
    home: Home = DEFAULT_HOME,
    as_json: AsJson = False,
) -> None:
    """Show who takes part in a batch, or name all who do from now on."""
    from cli.batch_output import batch_json
    from core.accounts.actor import OPERATOR
    from core.batches.managing import find_batch, set_participants
    from core.batches.wording import describe_people

    if people and everyone:
        raise typer.BadParameter("name people, or pass --everyone.", param_hint="--person")
    with opened_project(home, project) as (workspace, found):
        if people or everyone:
            set_participants(workspace, OPERATOR, found.id, name, people or [])
        batch = find_batch(workspace, OPERATOR, found.id, name)
    if as_json:
        print_json(batch_json(batch))
    else:
        say(f"{batch.name}. {describe_people(batch.people)}")
