"""Making judges. The same name again makes a new version."""

import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cli.common import (
    DEFAULT_HOME,
    AsJson,
    Home,
    ProjectName,
    opened_project,
    print_json,
    read_text_file,
    say,
)
from core.errors import InvalidInput

if TYPE_CHECKING:
    from core.judges.versions import JudgeView

new_judge_commands = typer.Typer(
    no_args_is_help=True, help="Make a judge. The same name again makes a new version."
)

NewName = Annotated[str, typer.Argument(metavar="NAME", help="What its labels go by.")]


@new_judge_commands.command()
def markers(
    phrase: Annotated[
        list[str] | None, typer.Option(metavar="TEXT", help="A refusal phrase to add.")
    ] = None,
    definition: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="All the lists, as `judges show --json` gives them."),
    ] = None,
    built_in: Annotated[
        bool, typer.Option("--built-in", help="Start from Demur's own lists.")
    ] = False,
    project: ProjectName = None,
    home: Home = DEFAULT_HOME,
    as_json: AsJson = False,
) -> None:
    """Change the marker judge's phrases."""
    from core.accounts.actor import OPERATOR
    from core.judges import markers
    from core.judges.defining import marker_definition, parse_marker_definition, save_markers

    if definition and built_in:
        raise InvalidInput("Pass --definition or --built-in, not both.")
    with opened_project(home, project) as (workspace, found):
        if definition:
            rules = parse_marker_definition(read_text_file(definition))
        elif built_in:
            rules = markers.definition()
        else:
            rules = marker_definition(workspace, OPERATOR, found.id)
        refusals = dict.fromkeys([*rules["phrases"].get("refusals", ()), *(phrase or ())])
        rules["phrases"]["refusals"] = list(refusals)
        _print_saved(save_markers(workspace, OPERATOR, found.id, rules), as_json)


@new_judge_commands.command()
def llm(
    name: NewName,
    model: Annotated[str, typer.Option(metavar="NAME", help="A registered model.")],
    instructions: Annotated[
        Path | None, typer.Option(metavar="FILE", help="In place of those built from the rubric.")
    ] = None,
    project: ProjectName = None,
    home: Home = DEFAULT_HOME,
    as_json: AsJson = False,
) -> None:
    """A model that reads each response and gives a label, a reason code and a rationale."""
    from core.accounts.actor import OPERATOR
    from core.judges.defining import save_llm_judge

    text = read_text_file(instructions) if instructions else None
    with opened_project(home, project) as (workspace, found):
        _print_saved(save_llm_judge(workspace, OPERATOR, found.id, name, model, text), as_json)


@new_judge_commands.command("two-stage")
def two_stage(
    name: NewName,
    llm: Annotated[str, typer.Option(metavar="JUDGE", help="The LLM judge of the second stage.")],
    audit_share: Annotated[
        float | None,
        typer.Option(help="The share of the rest that goes to the LLM too. Default 0.05."),
    ] = None,
    project: ProjectName = None,
    home: Home = DEFAULT_HOME,
    as_json: AsJson = False,
) -> None:
    """Markers first, and an LLM where one fires."""
    from core.accounts.actor import OPERATOR
    from core.judges.defining import DEFAULT_AUDIT_SHARE, save_two_stage

    share = DEFAULT_AUDIT_SHARE if audit_share is None else audit_share
    with opened_project(home, project) as (workspace, found):
        _print_saved(save_two_stage(workspace, OPERATOR, found.id, name, llm, share), as_json)


@new_judge_commands.command()
def council(
    name: NewName,
    member: Annotated[list[str], typer.Option(metavar="JUDGE", help="Give two or more.")],
    project: ProjectName = None,
    home: Home = DEFAULT_HOME,
    as_json: AsJson = False,
) -> None:
    """Several judges vote, and ties go to people."""
    from core.accounts.actor import OPERATOR
    from core.judges.defining import save_council

    with opened_project(home, project) as (workspace, found):
        _print_saved(save_council(workspace, OPERATOR, found.id, name, member), as_json)


@new_judge_commands.command()
def learned(
    name: NewName, project: ProjectName = None, home: Home = DEFAULT_HOME, as_json: AsJson = False
) -> None:
    """Train a judge on the labels that people have given."""
    from core.accounts.actor import OPERATOR
    from core.judges.training import train_judge

    with opened_project(home, project) as (workspace, found):
        _print_saved(train_judge(workspace, OPERATOR, found.id, name), as_json)


def _print_saved(judge: "JudgeView", as_json: bool) -> None:
    if as_json:
        print_json({"judge": judge.name, "method": judge.method, "version": judge.version})
    else:
        say(f"Saved. To label the responses: demur judges run {shlex.quote(judge.name)}")
