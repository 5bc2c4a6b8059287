"""The Inspect AI task of a release. Its program is the same for all, and the rest is data."""

import hashlib
import json
from typing import Any

from exports.inspect_task.bundle import program_files
from exports.inspect_task.section import task_section

__all__ = ["task_files", "task_section"]

Row = dict[str, Any]

_SPLIT_FILES = {"train": "items.jsonl", "held_out": "held_out.jsonl"}
_ITEM_FIELDS = ("id", "prompt", "tier", "category", "grade", "triplet", "split", "canary")


def task_files(version: str, facts: dict[str, Any], items: list[Row]) -> dict[str, bytes]:
    """By their paths in the release."""
    judging = {"scorer": facts["scorer"], "rubric": facts["rubric"]}
    about = {name: facts[name] for name in ("project", "simulated", "canary")}
    # Logs carry the hash, so that an import can tell two releases' judges apart.
    about |= {"version": version, "sha256": hashlib.sha256(_json(judging)).hexdigest()}
    files = program_files() | {"scorer.json": _json(about | judging, indent=1)}
    triplets = {item["id"]: item["triplet"] for item in items}
    for split, name in _SPLIT_FILES.items():
        own = [item for item in items if item["split"] == split and item["prompt"]]
        if own:
            files[name] = b"".join(_json(_sample(item, triplets)) for item in own)
    return {f"inspect/{path}": content for path, content in sorted(files.items())}


def _sample(item: Row, triplets: dict[str, str | None]) -> Row:
    root = item.get("seed_id") or item["id"]
    # Intervals are clustered by family: a triplet, and a seed with its variants.
    family = triplets.get(root) or item["triplet"] or root
    return {field: item[field] for field in _ITEM_FIELDS} | {"family": family}


def _json(value: Any, indent: int | None = None) -> bytes:
    return json.dumps(value, ensure_ascii=False, indent=indent, sort_keys=True).encode() + b"\n"
