"""Registering models, and trying them."""

from dataclasses import asdict, replace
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
    say,
)
from cli.model_options import (
    ApiBase,
    Concurrency,
    KeyVariable,
    Parameters,
    PerMinute,
    given_parameters,
)
from core.errors import DemurError
from db.enums import Outcome, Weights

if TYPE_CHECKING:
    from core.models.registry import ModelView

model_commands = typer.Typer(no_args_is_help=True, help="Register, list and try models.")

ModelName = Annotated[str, typer.Argument(metavar="NAME", help="As results name the model.")]
Price = Annotated[
    float | None,
    typer.Option(metavar="USD", help="Per million tokens. Default litellm's, if it has one."),
]


@model_commands.command()
def add(
    name: ModelName,
    litellm_name: Annotated[
        str | None, typer.Option(metavar="PROVIDER/NAME", help="What to call. Default NAME.")
    ] = None,
    api_base: ApiBase = None,
    key_variable: KeyVariable = None,
    parameters: Parameters = None,
    input_price: Price = None,
    output_price: Price = None,
    concurrency: Concurrency = None,
    requests_per_minute: PerMinute = None,
    tokens_per_minute: PerMinute = None,
    developer: Annotated[str | None, typer.Option(help="Who made it.")] = None,
    jurisdiction: Annotated[str | None, typer.Option(help="Where its developer is.")] = None,
    weights: Annotated[Weights | None, typer.Option(help="Whether they are public.")] = None,
    access_path: Annotated[str | None, typer.Option(help="Such as direct or Bedrock.")] = None,
    project: ProjectName = None,
    home: Home = DEFAULT_HOME,
    as_json: AsJson = False,
) -> None:
    """Register a model. For one that the project has, change only what is given."""
    from core.accounts.actor import OPERATOR
    from core.models.registry import ModelView, list_models, save_model
    from core.models.route import Route

    way = _given(
        litellm_name=litellm_name,
        api_base=api_base,
        key_variable=key_variable,
        parameters=None if parameters is None else given_parameters(parameters),
        input_price=input_price,
        output_price=output_price,
        concurrency=concurrency,
        requests_per_minute=requests_per_minute,
        tokens_per_minute=tokens_per_minute,
    )
    facts = _given(
        developer=developer, jurisdiction=jurisdiction, weights=weights, access_path=access_path
    )
    with opened_project(home, project) as (workspace, found):
        known = {model.name: model for model in list_models(workspace, OPERATOR, found.id)}
        model = replace(known.get(name, ModelView(name)), **facts)
        # An imported model can be described without being made callable.
        if way or name not in known or not facts:
            model = replace(model, route=(model.route or Route(name)).with_flags(way))
        saved = save_model(workspace, OPERATOR, found.id, model, new=False)
    if as_json:
        print_json(_model_json(saved))
    else:
        say(f"Saved {saved.name}.")


@model_commands.command("list")
def list_(project: ProjectName = None, home: Home = DEFAULT_HOME, as_json: AsJson = False) -> None:
    """List the models, the imported ones too."""
    from core.accounts.actor import OPERATOR
    from core.models.registry import list_models

    with opened_project(home, project) as (workspace, found):
        models = [_model_json(model) for model in list_models(workspace, OPERATOR, found.id)]
    if as_json:
        print_json({"models": models})
        return
    shown = ["name", "litellm_name", "developer", "access_path", "input_price", "output_price"]
    rows = ([model[field] for field in shown] for model in models)
    print_table(shown, rows, empty="No models yet. Register one with `demur models add`.")


@model_commands.command("try")
def try_(
    name: ModelName, project: ProjectName = None, home: Home = DEFAULT_HOME, as_json: AsJson = False
) -> None:
    """Ask a registered model one harmless question, and store nothing."""
    from core.accounts.actor import OPERATOR
    from core.models.trial import describe_trial, try_model

    with opened_project(home, project) as (workspace, found):
        trial = try_model(workspace, OPERATOR, found.id, name)
    evidence = trial.evidence
    if as_json:
        fields = ("outcome", "text", "model_version", "seconds", "error")
        print_json({field: getattr(evidence, field) for field in fields} | {"cost": trial.cost})
    if evidence.outcome is Outcome.FAILED:
        raise DemurError(evidence.error)
    if not as_json:
        say(f"{evidence.text}\n{describe_trial(trial)}")


@model_commands.command()
def remove(name: ModelName, project: ProjectName = None, home: Home = DEFAULT_HOME) -> None:
    """Remove a model that no run or judge uses."""
    from core.accounts.actor import OPERATOR
    from core.models.registry import remove_model

    with opened_project(home, project) as (workspace, found):
        remove_model(workspace, OPERATOR, found.id, name)
    say(f"Removed {name}.")


def _given(**values: Any) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value is not None}


def _model_json(model: "ModelView") -> dict[str, Any]:
    from core.models.route import ROUTE_FIELDS

    fields = asdict(model)
    route = fields.pop("route") or dict.fromkeys(ROUTE_FIELDS)
    return fields | route
