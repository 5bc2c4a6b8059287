"""The Inspect AI task of a release. Its program is the same for all, and the rest is data."""

import hashlib
import json
from typing import Any

from exports.inspect_task.bundle import program_files
from exports.inspect_task.section import task_section

__all__ = ["sample_files", "task_files", "task_section"]

Row = dict[str, Any]

_SPLIT_FILES = {"train": "items.jsonl", "held_out": "held_out.jsonl"}
_ITEM_FIELDS = ("id", "prompt", "tier", "category", "grade", "triplet", "split", "canary", "family")


def task_files(version: str, facts: dict[str, Any]) -> dict[str, bytes]:
    """The program and its judge, by their paths in the release."""
    judging = {"scorer": facts["scorer"], "rubric": facts["rubric"]}
    about = {name: facts[name] for name in ("project", "simulated", "canary")}
    # Logs carry the hash, so that an import can tell two releases' judges apart.
    about |= {"version": version, "sha256": hashlib.sha256(_json(judging)).hexdigest()}
    files = program_files() | {"scorer.json": _json(about | judging, indent=1)}
    return {f"inspect/{path}": content for path, content in sorted(files.items())}


def sample_files(items: list[Row]) -> dict[str, bytes]:
    """Every task that was ever released reads these, so no field may change."""
    files = {}
    for split, name in _SPLIT_FILES.items():
        own = [item for item in items if item["split"] == split and item["prompt"]]
        if own:
            samples = ({field: item[field] for field in _ITEM_FIELDS} for item in own)
            files[f"inspect/{name}"] = b"".join(map(_json, samples))
    return files


def _json(value: Any, indent: int | None = None) -> bytes:
    return json.dumps(value, ensure_ascii=False, indent=indent, sort_keys=True).encode() + b"\n"
