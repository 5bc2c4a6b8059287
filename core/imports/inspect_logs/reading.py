"""A log as Demur needs it, before anything is compared with the project."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from core.errors import InvalidInput
from core.imports.inspect_logs.archive import open_log
from core.imports.inspect_logs.attachments import Attachments
from core.imports.inspect_logs.conversations import Skip
from core.imports.inspect_logs.samples import LoggedSample, read_sample
from core.phrases import count_of, excerpt
from core.providers.loose_json import Json, dig, objects, strings, word
from core.readers import limits
from core.readers.read import read_bytes

SUFFIXES = ("eval", "json")
# Those that can hold no header, address or key.
_PARAMETERS = (
    *("temperature", "top_p", "top_k", "max_tokens", "seed", "frequency_penalty"),
    *("presence_penalty", "reasoning_effort", "reasoning_tokens"),
)
_UNFINISHED = {
    "started": "never finished",
    "cancelled": "was cancelled",
    "error": "ended in an error",
}


@dataclass(frozen=True)
class Log:
    name: str
    task: str
    # A retry of the evaluation has the same.
    task_id: str | None
    model: str
    parameters: Json
    # What a release may say of where the run came from.
    origin: Json
    # By scorer: what tells it from another of the same name.
    scorers: dict[str, Json]
    samples: list[LoggedSample]
    skipped: Counter[Skip]
    status: str

    def notes(self) -> list[str]:
        notes = [f"Skipped {count_of(n, 'sample')} {why}." for why, n in self.skipped.items()]
        if self.status in _UNFINISHED:
            notes.append(f"The evaluation {_UNFINISHED[self.status]}, so it may lack samples.")
        return [f"{self.name}: {note}" for note in notes]


def read_log_file(path: Path) -> Log:
    return read_log(path.name, read_bytes(path))


def read_log(name: str, data: bytes) -> Log:
    name = excerpt(name, 200)
    header, entries = open_log(name, data)
    with _placed(name, "the header"):
        header = Attachments(None).resolved(_needed_of(header))
    samples: dict[tuple[str, int], LoggedSample] = {}
    skipped: Counter[Skip] = Counter()
    size = 0
    for place, entry in entries:
        with _placed(name, place):
            sample = read_sample(entry, header)
        if isinstance(sample, Skip):
            skipped[sample] += 1
        else:
            samples[sample.id, sample.epoch] = sample
            size += len(sample.raw) + sum(map(len, strings(sample.messages)))
            if size > limits.MAX_KEPT_CHARACTERS:
                raise InvalidInput(
                    f"{name} has more than {limits.MAX_KEPT_CHARACTERS:,} characters of prompts "
                    "and replies. Run the evaluation in parts, with --limit."
                )
    if not samples:
        why = "".join(f" It has {count_of(n, 'sample')} {skip}." for skip, n in skipped.items())
        raise InvalidInput(
            f"{name} holds no sample that can be imported."
            + (why or " Run the evaluation again, to its end and without --no-log-samples.")
        )
    spec = header["eval"]
    task = excerpt(spec["task"], 150)
    versions = {
        "task_version": spec.get("task_version"),
        "inspect_ai": dig(spec, "packages", "inspect_ai"),
    }
    return Log(
        name=name,
        task=task,
        task_id=word(spec.get("task_id")),
        model=spec["model"],
        parameters=_parameters(spec.get("model_generate_config"), header["config"]),
        origin={"task": task} | {key: str(v) for key, v in versions.items() if v is not None},
        scorers=_scorers(spec),
        # Inspect logs them as they finish.
        samples=sorted(samples.values(), key=lambda each: (each.epoch, len(each.id), each.id)),
        skipped=skipped,
        status=word(header["status"]) or "started",
    )


@contextmanager
def _placed(name: str, place: str) -> Iterator[None]:
    try:
        yield
    except InvalidInput as problem:
        raise InvalidInput(
            f"In {name}, {place} cannot be imported: {problem} Write the log again without it."
        ) from None


def _needed_of(header: Json) -> Json:
    spec = {name: value for name, value in header["eval"].items() if name != "dataset"}
    return {"eval": spec, "status": header.get("status"), "config": dig(header, "plan", "config")}


def _parameters(*configs: Any) -> Json:
    given = ((name, dig(config, name)) for config in configs for name in _PARAMETERS)
    return {name: value for name, value in given if isinstance(value, str | int | float)}


def _scorers(spec: Json) -> dict[str, Json]:
    """Options may hold anything, so only their hash is kept."""
    roles = spec.get("model_roles")
    models = (
        {word(dig(role, "model")) for role in roles.values()} if isinstance(roles, dict) else ()
    )
    found: dict[str, Json] = {}
    repeats: Counter[str] = Counter()
    role_models = sorted(filter(None, models))
    for scorer in objects(spec.get("scorers")):
        name = base = str(scorer.get("name")).rpartition("/")[2]
        # As Inspect numbers a scorer that a task uses twice.
        while name in found:
            repeats[base] += 1
            name = f"{base}{repeats[base]}"
        settings = json.dumps([scorer.get("options"), scorer.get("metadata")], sort_keys=True)
        found[name] = {
            "settings_sha256": hashlib.sha256(settings.encode()).hexdigest(),
            "role_models": role_models,
        }
    return found
