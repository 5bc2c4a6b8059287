"""List prices from the table that litellm ships. Reading the file spares importing litellm."""

import functools
import json
from importlib.metadata import distribution
from pathlib import Path

_TABLE = "litellm/model_prices_and_context_window_backup.json"
_ROUTES = ("responses/", "converse/", "invoke/")  # these choose an API, and not a model
_MODES = ("chat", "responses", "completion", "embedding")

Price = tuple[float, float]


def known_price(litellm_name: str) -> Price | None:
    """US dollars per million input and output tokens."""
    prices = _prices()
    provider, _, model = litellm_name.partition("/")
    for route in _ROUTES:
        model = model.removeprefix(route)
    for name in (litellm_name, f"{provider}/{model}"):
        if name in prices:
            return prices[name][1]
    # The table leaves the prefix off some providers' models. Another's price would be a guess.
    listed_under, price = prices.get(model, ("", None))
    return price if provider and listed_under.startswith(provider) else None


@functools.cache
def _prices() -> dict[str, tuple[str, Price]]:
    prices = {}
    with Path(str(distribution("litellm").locate_file(_TABLE))).open("rb") as table:
        for name, entry in json.load(table).items():
            costs = entry.get("input_cost_per_token"), entry.get("output_cost_per_token")
            if entry.get("mode") == "embedding":
                costs = costs[0], 0.0
            if entry.get("mode") in _MODES and None not in costs:
                price = round(costs[0] * 1e6, 9), round(costs[1] * 1e6, 9)
                prices[name] = entry.get("litellm_provider", ""), price
    return prices
