"""The scan that comes before a release, and the waivers of its findings."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from cli import release_options as options
from cli.common import (
    DEFAULT_HOME,
    AsJson,
    Home,
    ProjectName,
    opened_project,
    print_json,
    print_table,
    say,
)
from cli.default_list import ListsByDefault
from cli.scan_output import findings_as_json
from core.errors import InvalidInput
from core.phrases import count_of
from core.scanner.findings import Rule

if TYPE_CHECKING:
    from core.screening.waivers import WaiverView

waiver_commands = typer.Typer(
    cls=ListsByDefault, help="Let findings of the scan go out. Alone, it lists the waivers."
)


def scan(
    include_sensitive: options.IncludeSensitive = False,
    include_notes: options.IncludeNotes = False,
    withhold_flagged: options.WithholdFlagged = False,
    run: options.Runs = None,
    rater: options.Raters = None,
    no_responses: options.NoResponses = False,
    no_labels: options.NoLabels = False,
    project: ProjectName = None,
    home: Home = DEFAULT_HOME,
    as_json: AsJson = False,
) -> None:
    """List what the scan finds in a release made now. Exit 1 if anything would block it."""
    from core.accounts.actor import OPERATOR
    from core.releases.choice import ReleaseChoice
    from core.releases.making import scan_next_release
    from core.screening.report import Effect

    choice = ReleaseChoice(
        include_sensitive=include_sensitive,
        include_notes=include_notes,
        withhold_flagged=withhold_flagged,
        runs=options.narrowed(run, no_responses, "--run and --no-responses"),
        raters=options.narrowed(rater, no_labels, "--rater and --no-labels"),
    )
    with opened_project(home, project) as (workspace, found):
        report = scan_next_release(workspace, OPERATOR, found.id, choice)
    if as_json:
        print_json(findings_as_json(report))
    else:
        print_table(
            ["effect", "rule", "value", "times", "first in"],
            (
                (each.effect, each.rule, each.shown, each.count, each.places[0])
                for each in report.found
            ),
            empty="The scan found nothing. It is an aid, and no security review.",
        )
    if blocking := report.total(Effect.BLOCKS):
        raise InvalidInput(
            f"{count_of(blocking, 'finding')} would block a release. Fix each, or waive it with "
            "`demur waivers add`."
        )


@waiver_commands.command("list")
def list_(project: ProjectName = None, home: Home = DEFAULT_HOME, as_json: AsJson = False) -> None:
    """List the waivers with their reasons, withdrawn ones too."""
    from core.accounts.actor import OPERATOR
    from core.screening.waivers import list_waivers

    with opened_project(home, project) as (workspace, found):
        waivers = list_waivers(workspace, OPERATOR, found.id)
    if as_json:
        print_json({"waivers": list(map(_as_json, waivers))})
    else:
        print_table(
            ["id", "covers", "reason", "given", "state"],
            (
                (w.id, w.covers, w.reason, w.given, "withdrawn" if w.withdrawn else "stands")
                for w in waivers
            ),
            empty="There is no waiver. `demur scan` lists the findings.",
        )


@waiver_commands.command()
def add(
    reason: Annotated[str, typer.Option(metavar="WHY", help="Why it may be published.")],
    value: Annotated[
        str | None, typer.Option(metavar="TEXT", help="This value, wherever it stands.")
    ] = None,
    rule: Annotated[Rule | None, typer.Option(help="Alone, all that this rule finds.")] = None,
    project: ProjectName = None,
    home: Home = DEFAULT_HOME,
    as_json: AsJson = False,
) -> None:
    """Waive a value or a whole rule, for this release and later ones."""
    from core.accounts.actor import OPERATOR
    from core.screening.waivers import waive

    with opened_project(home, project) as (workspace, found):
        waiver = waive(workspace, OPERATOR, found.id, rule=rule, value=value, reason=reason)
    if as_json:
        print_json(_as_json(waiver))
    else:
        say(f"Waiver {waiver.id} covers {waiver.covers}.")


@waiver_commands.command()
def withdraw(
    waiver_id: Annotated[int, typer.Argument(metavar="ID", help="As the list gives it.")],
    project: ProjectName = None,
    home: Home = DEFAULT_HOME,
    as_json: AsJson = False,
) -> None:
    """End a waiver. It stays on record, and what it covered blocks again."""
    from core.accounts.actor import OPERATOR
    from core.screening.waivers import withdraw_waiver

    with opened_project(home, project) as (workspace, found):
        withdraw_waiver(workspace, OPERATOR, found.id, waiver_id)
    if as_json:
        print_json({"id": waiver_id, "withdrawn": True})
    else:
        say(f"Waiver {waiver_id} is withdrawn.")


def _as_json(waiver: "WaiverView") -> dict[str, Any]:
    return vars(waiver) | {"value": waiver.shown, "given_at": waiver.given_at.isoformat()}
