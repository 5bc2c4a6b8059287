"""Pushing a release to the Hugging Face Hub."""

from typing import Annotated, Any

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
    tell,
)
from core.phrases import count_of


def push(
    version: Annotated[str, typer.Argument(metavar="VERSION", help="A release that was made.")],
    repo: Annotated[
        str, typer.Option(metavar="OWNER/NAME", help="The dataset repository. It is made if new.")
    ],
    public: Annotated[bool, typer.Option("--public", help="Let anyone read it.")] = False,
    gated: Annotated[
        bool,
        typer.Option("--gated", help="Show the card to anyone, and the data to those you admit."),
    ] = False,
    formats: options.Formats = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="List what would go. Needs no token or network.")
    ] = False,
    project: ProjectName = None,
    home: Home = DEFAULT_HOME,
    as_json: AsJson = False,
) -> None:
    """Send a release to the Hugging Face Hub, as one commit tagged with its version.

    It is private unless you ask otherwise. The token comes from HF_TOKEN or `hf auth login`.
    """
    from core.accounts.actor import OPERATOR
    from exports.hub import pushing
    from exports.hub.target import Access, Target

    access = Access.PUBLIC if public else Access.PRIVATE
    if gated:
        access = Access.GATED
    target = Target(repo, access, tuple(formats or ()))
    with opened_project(home, project) as (workspace, found):
        request = (workspace, OPERATOR, found.id, version, target)
        warnings = pushing.push_warnings(*request)
        for warning in warnings:
            tell(f"Warning: {warning}")
        pushed = None if dry_run else pushing.push_release(*request)
        files = pushed.files if pushed else pushing.dry_run(*request)
    if pushed:
        for note in pushed.notes:
            tell(note)
    if as_json:
        result: dict[str, Any] = {
            "files": list(files),
            "tag": version,
            "private": access is Access.PRIVATE,
            "gated": access is Access.GATED,
            "repo": repo,
            "bytes": sum(files.values()),
            "dry_run": dry_run,
            "warnings": warnings,
        }
        print_json(result | (vars(pushed) | {"files": list(files)} if pushed else {}))
    elif pushed is None:
        print_table(["File", "Bytes"], ((path, f"{n:,}") for path, n in files.items()), empty="")
        say(
            f"{count_of(len(files), 'file')} would go to {repo} ({access}), tagged {version}. "
            "Nothing was sent."
        )
    else:
        if pushed.changed:
            say(f"Pushed {found.name} {version} to {pushed.url} ({access}).")
        else:
            say(f"{pushed.url} ({access}) holds {found.name} {version} already.")
        say(f'Open it with datasets.load_dataset("{repo}", "items", revision="{version}").')
