"""The demo's data files."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

Entry = dict[str, Any]

_FOLDER = Path(__file__).parent


@cache
def data_file(path: str) -> Entry:
    """Shared between callers, so not to be changed."""
    return tomllib.loads((_FOLDER / path).read_text("utf-8"))


def category_files() -> list[Entry]:
    return [data_file(f"content/{path.name}") for path in sorted(_FOLDER.glob("content/*.toml"))]


def gold_entries() -> list[Entry]:
    filed = [
        entry | {"category": file["category"]}
        for file in category_files()
        for entry in file["item"]
    ]
    return [*filed, *data_file("simulation/items.toml")["item"]]
