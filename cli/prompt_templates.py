"""Reading and editing what generators and scorers are asked."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from cli.common import (
    DEFAULT_HOME,
    AsJson,
    Home,
    ProjectName,
    opened_project,
    print_json,
    print_table,
    read_text_file,
    say,
)
from core.errors import NotFound

if TYPE_CHECKING:
    from core.generation.templates import TemplateView

template_commands = typer.Typer(
    no_args_is_help=True, help="Read and edit what generators and scorers are asked."
)

TemplateName = Annotated[str, typer.Argument(metavar="NAME", help="A strategy, or scoring.")]


@template_commands.command("list")
def list_templates(
    project: ProjectName = None, home: Home = DEFAULT_HOME, as_json: AsJson = False
) -> None:
    """List the versions in use."""
    from core.accounts.actor import OPERATOR
    from core.generation.templates import NAMES, template_versions

    with opened_project(home, project) as (workspace, found):
        in_use = [template_versions(workspace, OPERATOR, found.id, name)[0] for name in NAMES]
    if as_json:
        print_json({"templates": list(map(_as_json, in_use))})
    else:
        rows = ((each.name, each.version, each.text) for each in in_use)
        print_table(["name", "version", "text"], rows, empty="")


@template_commands.command()
def show(
    name: TemplateName,
    version: Annotated[int | None, typer.Option(min=1, help="Default the one in use.")] = None,
    project: ProjectName = None,
    home: Home = DEFAULT_HOME,
    as_json: AsJson = False,
) -> None:
    """Print a template's text."""
    from core.accounts.actor import OPERATOR
    from core.generation.templates import template_versions

    with opened_project(home, project) as (workspace, found):
        versions = template_versions(workspace, OPERATOR, found.id, name)
    chosen = next((each for each in versions if version in (None, each.version)), None)
    if chosen is None:
        raise NotFound(f"{name} has no version {version}. The latest is {versions[0].version}.")
    if as_json:
        print_json(_as_json(chosen))
    else:
        say(chosen.text)


@template_commands.command()
def save(
    name: TemplateName,
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The new text.")],
    project: ProjectName = None,
    home: Home = DEFAULT_HOME,
    as_json: AsJson = False,
) -> None:
    """Make a file's text a template's next version."""
    from core.accounts.actor import OPERATOR
    from core.generation.templates import save_template

    with opened_project(home, project) as (workspace, found):
        saved = save_template(workspace, OPERATOR, found.id, name, read_text_file(file))
    if as_json:
        print_json(_as_json(saved))
    else:
        say(f"Version {saved.version} of {saved.name} is in use.")


def _as_json(template: "TemplateView") -> dict[str, Any]:
    from core.generation.prompts import fixed_rules

    fields = {name: getattr(template, name) for name in ("name", "version", "author", "text")}
    return fields | {"fixed_rules": fixed_rules(template.name)}
