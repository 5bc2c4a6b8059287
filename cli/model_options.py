"""The options that say how a model is called, which the commands that call one share."""

from typing import Annotated, Any

import typer

ApiBase = Annotated[
    str | None, typer.Option(metavar="URL", help="For a local server or a gateway.")
]
KeyVariable = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="The variable with the key, if not the provider's usual."),
]
Parameters = Annotated[
    str | None, typer.Option(metavar="JSON", help="""Such as '{"temperature": 0}'.""")
]
Concurrency = Annotated[int | None, typer.Option(min=1, help="Calls at once. Default 8.")]
PerMinute = Annotated[int | None, typer.Option(min=1, help="A rate limit. Default none.")]
MaxTokens = Annotated[int | None, typer.Option(min=1, help="The longest reply.")]


def given_overrides(
    api_base: str | None, key_variable: str | None, concurrency: int | None, per_minute: int | None
) -> dict[str, Any]:
    overrides = {
        "api_base": api_base,
        "key_variable": key_variable,
        "concurrency": concurrency,
        "requests_per_minute": per_minute,
    }
    return {field: value for field, value in overrides.items() if value is not None}


def given_parameters(parameters: str | None, max_tokens: int | None = None) -> dict[str, Any]:
    from core.models.route import parse_parameters

    return parse_parameters(parameters or "") | ({"max_tokens": max_tokens} if max_tokens else {})
