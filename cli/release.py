"""Making, listing and checking releases."""

from pathlib import Path
from typing import Annotated, Any

import typer

from cli import release_options as options
from cli.common import (
    DEFAULT_HOME,
    AsJson,
    Home,
    IgnoredHome,
    ProjectName,
    opened_project,
    print_json,
    print_table,
    say,
    several,
    tell,
)
from cli.scan_output import findings_as_json, tell_findings
from core.phrases import count_of, some_of


def _for_card(what: str) -> Any:
    return typer.Option(metavar="TEXT", help=f"For the card: {what}.")


def release(
    version: Annotated[str, typer.Argument(metavar="VERSION", help="Such as 1.0.0.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="A new or empty folder.")],
    formats: options.Formats = None,
    include_sensitive: options.IncludeSensitive = False,
    include_notes: options.IncludeNotes = False,
    withhold_flagged: options.WithholdFlagged = False,
    run: options.Runs = None,
    rater: options.Raters = None,
    no_responses: options.NoResponses = False,
    no_labels: options.NoLabels = False,
    held_out: Annotated[
        float | None,
        typer.Option(metavar="SHARE", help="Hold out this share of the items, such as 0.2."),
    ] = None,
    judge: Annotated[
        str | None, typer.Option(metavar="NAME", help="The scorer of the Inspect AI task.")
    ] = None,
    licence: Annotated[
        str | None, typer.Option("--licence", "--license", metavar="ID", help="Such as cc-by-4.0.")
    ] = None,
    author: Annotated[list[str] | None, several("NAME", "An author in the citation.")] = None,
    description: Annotated[str | None, _for_card("what it is")] = None,
    intended_use: Annotated[str | None, _for_card("what it is for")] = None,
    limits: Annotated[str | None, _for_card("limits that you know of")] = None,
    project: ProjectName = None,
    home: Home = DEFAULT_HOME,
    as_json: AsJson = False,
) -> None:
    """Scan and write a snapshot, with a dataset card. A version never changes.

    The options from --held-out on stay as in the last release, unless they are given.
    """
    from core.accounts.actor import OPERATOR
    from core.releases.choice import ReleaseChoice
    from exports.release.folder import release_to_folder
    from exports.release.summary import config_counts, release_warnings

    choice = ReleaseChoice(
        include_sensitive=include_sensitive,
        include_notes=include_notes,
        withhold_flagged=withhold_flagged,
        runs=options.narrowed(run, no_responses, "--run and --no-responses"),
        raters=options.narrowed(rater, no_labels, "--rater and --no-labels"),
        held_out=held_out,
        judge=judge,
        licence=licence,
        authors=tuple(author) if author else None,
        description=description,
        intended_use=intended_use,
        limits=limits,
    )
    with opened_project(home, project) as (workspace, found):
        scope = (workspace, OPERATOR, found.id)
        made, files = release_to_folder(*scope, version, out, choice, formats or ())
    if made.scan:
        tell_findings(made.scan)
    else:
        tell(f"Version {version} was made on {made.facts['date']}. This is that same snapshot.")
    warnings, counts = release_warnings(made), config_counts(made.facts)
    for warning in warnings:
        tell(warning)
    if as_json:
        print_json(
            {"version": version, "out": str(out), "files": files, "rows": counts}
            | {"splits": made.facts["rows"], "canary": made.facts["canary"], "warnings": warnings}
            | {"scan": made.scan and findings_as_json(made.scan)}
        )
    else:
        held = ", ".join(f"{config} {count:,}" for config, count in counts.items())
        say(f"Wrote {found.name} {version} to {out}. Rows: {held}.")


def releases(
    project: ProjectName = None, home: Home = DEFAULT_HOME, as_json: AsJson = False
) -> None:
    """List the releases, what has changed since the last, and the version that this calls for."""
    from core.accounts.actor import OPERATOR
    from core.releases.changes import changes_since_release
    from core.releases.stored import list_releases
    from exports.release.summary import config_counts

    with opened_project(home, project) as (workspace, found):
        made = list_releases(workspace, OPERATOR, found.id)
        changes = changes_since_release(workspace, OPERATOR, found.id)
    listed: list[dict[str, Any]] = [
        {"version": each.version, "date": each.facts["date"], "rows": config_counts(each.facts)}
        | {"withdrawn": each.withdrawn}
        for each in made
    ]
    ids = {change.value: [item.id for item in items] for change, items in changes.items.items()}
    if as_json:
        print_json(
            {"releases": listed, "since": changes.since, "changes": ids}
            | {"rubric_changed": changes.rubric_changed, "suggested": changes.suggested}
        )
        return
    configs = ("items", "responses", "labels")
    print_table(
        ["version", "date", *configs],
        ((e["version"], e["date"], *(e["rows"].get(name, 0) for name in configs)) for e in listed),
        empty="There is no release yet.",
    )
    for withdrawn in filter(None, (each.withdrawn for each in made)):
        say(withdrawn)
    for change, changed in ids.items():
        if changed and changes.since:
            say(f"{change.capitalize()} since {changes.since}: {some_of(changed)}.")
    say(f"Next: {changes.suggested}. {changes.why}")


def verify(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The folder of a release.")],
    home: IgnoredHome = None,
    as_json: AsJson = False,
) -> None:
    """Check a release's files against its manifest. It needs no workspace."""
    from exports.release.manifest import check_folder

    checked = check_folder(folder.expanduser())
    if as_json:
        print_json({"ok": not checked.faults} | vars(checked))
    checked.raise_if_faulty(folder)
    if not as_json:
        files = count_of(len(checked.files), "file")
        say(f"{folder} is {checked.project} {checked.version}, with all {files} unchanged.")
        say(f"The SHA-256 of its manifest is {checked.sha256}.")
