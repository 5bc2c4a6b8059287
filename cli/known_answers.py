"""The practice round and the hidden checks."""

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
    say,
    tell,
)
from cli.default_list import ListsByDefault
from db.enums import KnownUse

known_commands = typer.Typer(
    cls=ListsByDefault, help="Set the practice round and hidden checks. Alone, it lists them."
)

ResponseId = Annotated[
    str, typer.Argument(metavar="RESPONSE", help="Its id, as `demur responses` gives it.")
]
Use = Annotated[KnownUse, typer.Option(help="For the practice round, or as a hidden check.")]


@known_commands.command("list")
def list_(project: ProjectName = None, home: Home = DEFAULT_HOME, as_json: AsJson = False) -> None:
    """List the known answers in use, with how many people got each right."""
    from core.accounts.actor import OPERATOR
    from core.quality.known_answers import list_known_answers
    from core.quality.wording import describe_results

    with opened_project(home, project) as (workspace, found):
        known = list_known_answers(workspace, OPERATOR, found.id)
    if as_json:
        print_json({"known_answers": [vars(each) | {"doubtful": each.doubtful} for each in known]})
    else:
        print_table(
            ["response", "use", "label", "right", "prompt"],
            ((k.response, k.use, k.label, describe_results(k), k.prompt) for k in known),
            empty="No known answers yet. Add some with `demur known-answers add` or `pick`.",
        )


@known_commands.command()
def add(
    response: ResponseId,
    use: Use,
    label: Annotated[
        str | None, typer.Option(metavar="NAME", help="The right label. Default: the consensus.")
    ] = None,
    explanation: Annotated[
        str, typer.Option(metavar="TEXT", help="Shown after a try. Default: the definition.")
    ] = "",
    replace: Annotated[
        bool, typer.Option("--replace", help="Retire the answer that it has. Tries are kept.")
    ] = False,
    project: ProjectName = None,
    home: Home = DEFAULT_HOME,
    as_json: AsJson = False,
) -> None:
    """Give one response a known answer."""
    from core.accounts.actor import OPERATOR
    from core.quality.known_answers import NOUNS, add_known_answer
    from core.quality.wording import IN_OPEN_BATCH

    with opened_project(home, project) as (workspace, found):
        label, added = add_known_answer(
            workspace, OPERATOR, found.id, response, use, label, explanation, replace=replace
        )
    if added.in_open_batch and use is KnownUse.PRACTICE:
        tell(IN_OPEN_BATCH)
    if as_json:
        print_json({"response": added.id, "use": use, "label": label})
    else:
        say(f"{added.id} is a {NOUNS[use]}, with the answer {label}.")


@known_commands.command()
def pick(
    count: Annotated[int, typer.Argument(metavar="N", help="How many to add.")],
    use: Use,
    seed: Annotated[int | None, typer.Option(metavar="N", help="To pick the same again.")] = None,
    project: ProjectName = None,
    home: Home = DEFAULT_HOME,
    as_json: AsJson = False,
) -> None:
    """Add responses that were adjudicated or unanimous, spread over the labels."""
    from core.accounts.actor import OPERATOR
    from core.quality.known_answers import pick_known_answers
    from core.quality.wording import describe_picked

    with opened_project(home, project) as (workspace, found):
        added = pick_known_answers(workspace, OPERATOR, found.id, use, count, seed=seed)
    if as_json:
        print_json({"use": use, "asked": count, "added": sum(added.values()), "labels": added})
    else:
        say(describe_picked(use, count, added))


@known_commands.command()
def retire(
    response: ResponseId,
    project: ProjectName = None,
    home: Home = DEFAULT_HOME,
    as_json: AsJson = False,
) -> None:
    """Take a known answer out of use. People's tries are kept."""
    from core.accounts.actor import OPERATOR
    from core.quality.known_answers import retire_known_answer

    with opened_project(home, project) as (workspace, found):
        retire_known_answer(workspace, OPERATOR, found.id, response)
    if as_json:
        print_json({"response": response, "retired": True})
    else:
        say(f"{response} is retired. Nobody will meet it again.")
