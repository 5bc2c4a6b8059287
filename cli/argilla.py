"""Batches that people label in Argilla."""

import sys
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated, Any

import typer

from cli.batches import BatchName
from cli.common import (
    DEFAULT_HOME,
    AsJson,
    Home,
    ProjectName,
    opened_project,
    print_json,
    print_table,
    say,
    several,
    tell,
)
from cli.default_list import ListsByDefault
from core.errors import InvalidInput
from core.phrases import excerpt

if TYPE_CHECKING:
    from core.argilla.shipments import ShipmentView

argilla_commands = typer.Typer(
    cls=ListsByDefault, help="Have a batch labelled in Argilla. Alone, it lists what was sent."
)

Address = Annotated[
    str | None,
    typer.Option("--url", metavar="URL", help="The server, if not that in ARGILLA_API_URL."),
]


@argilla_commands.command("list")
def list_(project: ProjectName = None, home: Home = DEFAULT_HOME, as_json: AsJson = False) -> None:
    """List the datasets that batches were sent to, the oldest first."""
    from core.accounts.actor import OPERATOR
    from core.argilla import wording
    from core.argilla.shipments import list_shipments

    with opened_project(home, project) as (workspace, found):
        shipments = list_shipments(workspace, OPERATOR, found.id)
    if as_json:
        print_json({"datasets": list(map(_shipment_json, shipments))})
        return
    print_table(
        [title.lower() for title in wording.SHIPMENT_HEADER],
        map(wording.shipment_row, shipments),
        empty=f"{wording.NOTHING_SENT} Send one with `demur argilla push BATCH`.",
    )


@argilla_commands.command()
def push(
    batch: BatchName,
    url: Address = None,
    argilla_workspace: Annotated[
        str | None,
        typer.Option("--workspace", metavar="NAME", help="Argilla's workspace, if it has several."),
    ] = None,
    dataset: Annotated[
        str | None, typer.Option(metavar="NAME", help="A name for it. Annotators see it.")
    ] = None,
    suggest: Annotated[
        str | None,
        typer.Option(metavar="JUDGE", help="Show this judge's labels, so that it is not blind."),
    ] = None,
    yes: Annotated[bool, typer.Option("--yes", help="Send it without asking.")] = False,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Scan and describe it, with no key or server.")
    ] = False,
    project: ProjectName = None,
    home: Home = DEFAULT_HOME,
    as_json: AsJson = False,
) -> None:
    """Send a whole batch as a blind dataset. The key comes from ARGILLA_API_KEY."""
    from cli.scan_output import findings_as_json, tell_findings
    from core.accounts.actor import OPERATOR
    from core.argilla import wording
    from core.argilla.parcel import pack_batch
    from exports.argilla.pushing import find_target, push_batch

    with opened_project(home, project) as (workspace, found):
        scope = (workspace, OPERATOR, found.id)
        parcel = pack_batch(*scope, batch, dataset=dataset, judge=suggest)
        parcel.raise_if_blocked()
        tell_findings(parcel.scan)
        tell("\n".join(wording.describe_parcel(parcel)))
        total = len(parcel.records)
        result: dict[str, Any] = {
            "batch": parcel.batch,
            "dataset": parcel.dataset,
            "responses": total,
            "sensitive": parcel.sensitive,
            "suggestions": len(parcel.suggested),
            "labels_wanted": parcel.labels_wanted,
            "scan": findings_as_json(parcel.scan),
            "dry_run": dry_run,
        }
        said = f"Nothing was sent. The dataset would be called `{parcel.dataset}`."
        if not dry_run:
            if not yes and not (sys.stdin and sys.stdin.isatty()):
                raise InvalidInput(
                    "Nothing was sent, since there is no terminal to ask on. Pass --yes to confirm."
                )
            target = find_target(*scope, parcel, address=url, argilla_workspace=argilla_workspace)
            tell(target.describe())
            if not yes and not _confirms():
                raise InvalidInput("Nothing was sent.")
            sent = push_batch(*scope, parcel, target, lambda n: tell(f"Sent {n:,} of {total:,}."))
            result, said = result | _shipment_json(sent), wording.describe_sent(sent)
    if as_json:
        print_json(result)
    else:
        say(said)


def _confirms() -> bool:
    """On stderr alone, which `typer.confirm` does not keep to."""
    print("Send it? [y/N] ", end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")


@argilla_commands.command()
def pull(
    batch: Annotated[
        str | None, typer.Argument(metavar="[BATCH]", help="Left out, all that were sent.")
    ] = None,
    url: Address = None,
    same: Annotated[
        list[str] | None, several("USER=NAME", "This Argilla user is that account or rater.")
    ] = None,
    apart: Annotated[
        list[str] | None, several("USER", "This Argilla user is nobody else in Demur.")
    ] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Say what would change, and store nothing.")
    ] = False,
    project: ProjectName = None,
    home: Home = DEFAULT_HOME,
    as_json: AsJson = False,
) -> None:
    """Store people's submitted answers as their labels. It is safe to repeat."""
    from core.accounts.actor import OPERATOR
    from core.argilla import wording
    from core.argilla.people import WhoIsWho
    from core.argilla.storing import AnswerFate, store_answers
    from exports.argilla.pulling import fetch_answers

    who = WhoIsWho(_pairs(same or []), apart or ())
    with opened_project(home, project) as (workspace, found):
        scope = (workspace, OPERATOR, found.id)
        haul = fetch_answers(*scope, batch, address=url)
        stored = store_answers(*scope, haul.fetched, who, dry_run=dry_run)
    notes = haul.notes + wording.notes_on(stored)
    if as_json:
        counts = {each.value: stored.counts[each] for each in AnswerFate}
        people = list(map(asdict, stored.people))
        print_json(counts | {"people": people, "notes": notes, "dry_run": dry_run})
        return
    heading = "Nothing was stored. A pull would give: " if dry_run else ""
    say("\n".join([heading + wording.describe_stored(stored), *notes]))
    rows = map(wording.person_row, stored.people)
    print_table(wording.PEOPLE_HEADER, rows, empty="Nobody has a label from Argilla yet.")


def _pairs(given: list[str]) -> dict[str, str]:
    pairs: dict[str, str] = {}
    for each in given:
        user, _, name = (part.strip() for part in each.partition("="))
        if not user or not name:
            raise InvalidInput(f"Write --same as USER=NAME. Got `{excerpt(each)}`.")
        if pairs.setdefault(user, name) != name:
            raise InvalidInput(f"--same gives `{excerpt(user)}` two names. Keep one.")
    return pairs


def _shipment_json(shipment: "ShipmentView") -> dict[str, Any]:
    dataset = shipment.dataset
    return {
        "batch": shipment.batch,
        "dataset": dataset.name,
        "dataset_id": dataset.id,
        "workspace": dataset.workspace,
        "url": dataset.address,
        "link": dataset.link,
        "judge": shipment.judge,
        "responses": shipment.responses,
        "sensitive": shipment.sensitive,
        "complete": shipment.complete,
        "sent_at": shipment.sent_at.isoformat(),
        "pulled_at": shipment.pulled_at and shipment.pulled_at.isoformat(),
        "labels": shipment.labels,
    }
