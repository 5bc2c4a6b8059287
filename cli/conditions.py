"""Conditions: what a run varies around a prompt."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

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
from db.enums import AnswerForm, Message

condition_commands = typer.Typer(no_args_is_help=True, help="Add and list a run's conditions.")

ConditionName = Annotated[str, typer.Argument(metavar="NAME", help="As results name it.")]


@condition_commands.command()
def add(
    name: ConditionName,
    system_prompt: Annotated[str, typer.Option(metavar="TEXT", help="The system prompt.")] = "",
    system_prompt_file: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The same, from a text file.")
    ] = None,
    tools: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Tool definitions as JSON. None is run.")
    ] = None,
    answer_form: Annotated[
        AnswerForm, typer.Option(help="The last two ask only items that have choices.")
    ] = AnswerForm.OPEN_ENDED,
    instruction: Annotated[
        str, typer.Option(metavar="TEXT", help="How to answer, in place of the usual words.")
    ] = "",
    instruction_in: Annotated[
        Message, typer.Option(help="The message that holds the instruction.")
    ] = Message.USER,
    logprobs: Annotated[
        bool | None,
        typer.Option(help="Ask for the first token's alternatives. Default for letter_only."),
    ] = None,
    project: ProjectName = None,
    home: Home = DEFAULT_HOME,
    as_json: AsJson = False,
) -> None:
    """Add a condition. It cannot be changed afterwards."""
    from core.accounts.actor import OPERATOR
    from core.runs.conditions import ConditionView, add_condition, parse_tools

    if system_prompt and system_prompt_file:
        raise typer.BadParameter("give it as text or as a file.", param_hint="--system-prompt")
    condition = ConditionView(
        name,
        read_text_file(system_prompt_file) if system_prompt_file else system_prompt,
        parse_tools(read_text_file(tools)) if tools else (),
        answer_form,
        instruction,
        instruction_in,
        answer_form is AnswerForm.LETTER_ONLY if logprobs is None else logprobs,
    )
    with opened_project(home, project) as (workspace, found):
        added = add_condition(workspace, OPERATOR, found.id, condition)
    if as_json:
        print_json(asdict(added))
    else:
        say(f"Added {added.name}.")


@condition_commands.command("list")
def list_(project: ProjectName = None, home: Home = DEFAULT_HOME, as_json: AsJson = False) -> None:
    """List the conditions."""
    from core.accounts.actor import OPERATOR
    from core.runs.conditions import list_conditions

    with opened_project(home, project) as (workspace, found):
        conditions = list_conditions(workspace, OPERATOR, found.id)
    if as_json:
        print_json({"conditions": [asdict(condition) for condition in conditions]})
    else:
        rows = ((c.name, c.answer_form, len(c.tools), c.system_prompt) for c in conditions)
        print_table(["name", "answer form", "tools", "system prompt"], rows, empty="")


@condition_commands.command()
def remove(name: ConditionName, project: ProjectName = None, home: Home = DEFAULT_HOME) -> None:
    """Remove a condition that no run uses."""
    from core.accounts.actor import OPERATOR
    from core.runs.conditions import remove_condition

    with opened_project(home, project) as (workspace, found):
        remove_condition(workspace, OPERATOR, found.id, name)
    say(f"Removed {name}.")
