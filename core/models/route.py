"""How a model is reached: its address, its price and its limits."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from math import isfinite
from typing import Any, Self

from core.errors import InvalidInput
from core.providers.evidence import Endpoint

DEFAULT_CONCURRENCY = 8
MAX_CONCURRENCY = 256
MAX_PER_MINUTE = 1_000_000_000
MAX_PRICE = 1_000_000.0
_MAX_PARAMETERS_LENGTH = 20_000


@dataclass(frozen=True)
class Route:
    litellm_name: str
    api_base: str | None = None
    key_variable: str | None = None
    parameters: dict[str, Any] = field(default_factory=dict)
    # US dollars per million tokens.
    input_price: float | None = None
    output_price: float | None = None
    concurrency: int = DEFAULT_CONCURRENCY
    requests_per_minute: int | None = None
    tokens_per_minute: int | None = None
    # The base URL and the key variable came from a command, and neither from a lead.
    set_by_operator: bool = False

    @property
    def endpoint(self) -> Endpoint:
        return Endpoint(*self.destination, self.parameters, self.set_by_operator)

    @property
    def destination(self) -> tuple[str, str | None, str | None]:
        """All that decides which key goes where."""
        return self.litellm_name, self.api_base, self.key_variable

    def with_flags(self, flags: Mapping[str, Any]) -> Self:
        """With the fields that a command gave. What a lead chose and it left stays the lead's."""
        route = replace(self, **flags)
        chosen = [name for name in ("api_base", "key_variable") if getattr(route, name)]
        is_own = self.set_by_operator or all(name in flags for name in chosen)
        return replace(route, set_by_operator=bool(chosen) and is_own)

    @property
    def has_price(self) -> bool:
        return self.input_price is not None and self.output_price is not None

    @property
    def max_tokens(self) -> int | None:
        limits = [self.parameters.get(name) for name in ("max_completion_tokens", "max_tokens")]
        return next((limit for limit in limits if isinstance(limit, int)), None)

    def cost(self, input_tokens: float, output_tokens: float) -> float | None:
        if self.input_price is None or self.output_price is None:
            return None
        return (input_tokens * self.input_price + output_tokens * self.output_price) / 1e6


ROUTE_FIELDS = tuple(each.name for each in fields(Route))


def check_numbers(route: Route) -> None:
    if not 1 <= route.concurrency <= MAX_CONCURRENCY:
        raise InvalidInput(f"Give a concurrency from 1 to {MAX_CONCURRENCY}.")
    for limit in (route.requests_per_minute, route.tokens_per_minute):
        if limit is not None and not 1 <= limit <= MAX_PER_MINUTE:
            raise InvalidInput(f"Give a rate limit from 1 to {MAX_PER_MINUTE:,} a minute, or none.")
    if (route.input_price is None) != (route.output_price is None):
        raise InvalidInput("Give both prices, for input and for output, or neither.")
    for price in (route.input_price, route.output_price):
        if price is not None and not (isfinite(price) and 0 <= price <= MAX_PRICE):
            raise InvalidInput("A price is in US dollars per million tokens, and is 0 or more.")
    for name in ("max_tokens", "max_completion_tokens"):
        limit = route.parameters.get(name, 1)
        if type(limit) is not int or not 1 <= limit <= MAX_PER_MINUTE:
            raise InvalidInput(f"The parameter {name} must be a whole number, such as 1000.")


def parse_parameters(text: str) -> dict[str, Any]:
    example = 'Write them as a JSON object, such as {"temperature": 0, "max_tokens": 1000}.'
    if len(text) > _MAX_PARAMETERS_LENGTH:
        raise InvalidInput(f"The parameters are longer than {_MAX_PARAMETERS_LENGTH:,} characters.")
    try:
        parameters = json.loads(text.strip() or "{}")
        json.dumps(parameters, allow_nan=False)
    except (ValueError, RecursionError) as error:
        raise InvalidInput(f"The parameters cannot be read: {error}. {example}") from None
    if not isinstance(parameters, dict):
        raise InvalidInput(f"The parameters have no names. {example}")
    return parameters
