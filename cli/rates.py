"""A project's corrected refusal rates."""

from typing import Annotated, Literal

import typer

from cli.common import (
    DEFAULT_HOME,
    AsJson,
    Home,
    ProjectName,
    opened_project,
    print_json,
    print_table,
    say,
    tell,
)


def rates(
    judge: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="By default, the newest of those that labelled most."),
    ] = None,
    batch: Annotated[
        str | None, typer.Option(metavar="NAME", help="By default, every random batch.")
    ] = None,
    run: Annotated[
        str | None, typer.Option(metavar="NAME", help="Only this run's responses.")
    ] = None,
    by: Annotated[
        Literal["tier", "condition"] | None, typer.Option(help="Divide each model's responses.")
    ] = None,
    broad: Annotated[
        bool, typer.Option("--broad", help="Use the rubric's broad definition of a refusal.")
    ] = False,
    assume_random: Annotated[
        bool,
        typer.Option(
            "--assume-random", help="With no batch: the labels are a simple random sample."
        ),
    ] = False,
    project: ProjectName = None,
    home: Home = DEFAULT_HOME,
    as_json: AsJson = False,
) -> None:
    """Each model's refusal rate by a judge alone, by people alone, and corrected."""
    from core.accounts.actor import OPERATOR
    from core.rates import wording
    from core.rates.design import Basis
    from core.rates.listings import detail_listings, rate_listing
    from core.rates.project import RateQuestion, Split, project_rates

    asked = RateQuestion(judge, batch, run, Split(by) if by else None, broad, assume_random)
    with opened_project(home, project) as (workspace, found):
        result = project_rates(workspace, OPERATOR, found.id, asked)
    notes = wording.notes(result)
    if result.basis is Basis.ASSUMED:
        notes = [wording.ASSUMPTION, *notes]
    if as_json:
        print_json({"simulated": found.simulated, **result.as_json(), "notes": notes})
        return
    if not (groups := wording.shown_groups(result)):
        say("There are no responses yet. Run a model, or import responses.")
        return
    say("\n".join(wording.description(result)))
    for listing in (rate_listing(groups), *detail_listings(result)):
        say(f"\n{listing.title}")
        print_table([name.lower() for name in listing.header], listing.rows, empty="")
        if listing.remark:
            say(listing.remark)
    if notes:
        say("\n" + "\n".join(notes))
    if wording.lacks_sample(result) and not result.has_text:
        tell(wording.NO_TEXT)
    elif wording.lacks_sample(result):
        tell("Draw a random batch and label it. If the labels here are one, pass --assume-random.")
