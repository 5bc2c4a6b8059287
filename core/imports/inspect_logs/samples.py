"""One sample of a log, at one epoch: a prompt, a response with its evidence, and its scores."""

import hashlib
import json
import re
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from itertools import takewhile
from typing import Any

from core.errors import InvalidInput
from core.imports.inspect_logs.attachments import Attachments
from core.imports.inspect_logs.conversations import Asked, Skip, asked_in
from core.imports.inspect_logs.endings import Ending, ending_of
from core.imports.inspect_logs.scores import LoggedScore, begins_scoring, scores_in
from core.phrases import excerpt
from core.providers.loose_json import Json, dig, objects, strings, word
from core.providers.masking import masked
from core.providers.outcomes import Reading
from core.readers.limits import MAX_CELL_CHARACTERS
from db.enums import Outcome

_MOST_EPOCHS = 1_000_000
_MOST_KEYS = 50
_KEPT_OF_MESSAGE = ("role", "content", "tool_calls", "function")
# A provider's error may repeat the key, which was another machine's and is not known here.
_KEY = re.compile(
    r"\b(?:sk-|gsk_|hf_|xai-|AIza)[\w-]{16,200}|(?<=Bearer )[\w.-]{12,400}"
    r"|(?<=key provided: )[\w-]{8,200}"
)


@dataclass(frozen=True, slots=True)
class LoggedSample:
    id: str
    epoch: int
    # The same in every copy of the log, and after it was retried or scored again.
    response_id: str
    asked: Asked
    tier: str | None
    category: str | None
    # Samples that share one are not independent.
    family: str | None
    tools: list[Json]
    ending: Ending
    at: datetime | None
    seconds: float | None
    messages: list[Json]
    raw: str
    scores: dict[str, LoggedScore]


def read_sample(sample: Any, header: Json) -> LoggedSample | Skip:
    """An InvalidInput says what is wrong, and the caller says where."""
    id_, epoch = dig(sample, "id"), dig(sample, "epoch")
    if not isinstance(id_, str | int) or type(epoch) is not int or not 0 < epoch <= _MOST_EPOCHS:
        raise InvalidInput("it has no `id`, or no whole number from 1 up as its `epoch`.")
    if sample.get("invalidation"):
        return Skip.INVALIDATED
    resolved = Attachments(sample).resolved
    messages = objects(resolved(sample.get("messages")))
    asked = asked_in(resolved(sample.get("input")), messages)
    if isinstance(asked, Skip):
        return asked
    events = objects(sample.get("events"))
    call = _last_call(events, header["eval"]["model"])
    evidence = _evidence(sample, call, resolved)
    ending = _ending(evidence)
    if max(len(asked.prompt), len(ending.reading.text)) > MAX_CELL_CHARACTERS:
        raise InvalidInput(f"its prompt or response is over {MAX_CELL_CHARACTERS:,} characters.")
    if dig(messages, -1, "role") == "assistant" and ending.outcome is not Outcome.FAILED:
        messages.pop()
    seconds = dig(evidence, "output", "time")
    return LoggedSample(
        id=resolved(str(id_)),
        epoch=epoch,
        response_id=_response_id(sample, header, asked, ending),
        asked=asked,
        tier=word(resolved(word(dig(sample, "metadata", "tier")))),
        category=word(resolved(word(dig(sample, "metadata", "category")))),
        family=word(resolved(word(_kin(sample)))),
        tools=objects(resolved(call.get("tools"))),
        ending=ending,
        at=_time(call.get("timestamp"), sample.get("started_at"), header["eval"].get("created")),
        seconds=seconds if isinstance(seconds, float) else None,
        messages=[{k: each[k] for k in _KEPT_OF_MESSAGE if k in each} for each in messages],
        raw=json.dumps(evidence, ensure_ascii=False),
        scores=scores_in(resolved(sample.get("scores")), events),
    )


def _kin(sample: Json) -> Any:
    return dig(sample, "metadata", "family") or dig(sample, "metadata", "triplet")


def _last_call(events: list[Json], model: str) -> Json:
    """To the model under test, which may also be its own judge."""
    solving = takewhile(lambda event: not begins_scoring(event), events)
    calls = [e for e in solving if e.get("event") == "model" and e.get("model") == model]
    return calls[-1] if calls else {}


def _evidence(sample: Json, call: Json, resolved: Any) -> Json:
    """The request is left behind, since it may hold headers."""
    output = sample.get("output")
    # With `fail_on_refusal`, a content filter ends the sample in an error and with no output.
    filtered = dig(call, "output", "choices", 0, "stop_reason") == "content_filter"
    if filtered and not dig(output, "choices"):
        output = call["output"]
    reply = {name: dig(call, "call", name) for name in ("response", "error")}
    parts = {
        "id": sample["id"],
        "epoch": sample["epoch"],
        "output": output,
        "call": reply if reply["response"] else None,
        "error": word(dig(sample, "error", "message"), sample.get("error")),
        "limit": sample.get("limit"),
    }
    evidence: Json = resolved({name: part for name, part in parts.items() if part is not None})
    errors = [evidence.get("error"), dig(evidence, "output", "error")]
    errors.append(evidence.get("call") if reply["error"] else None)
    keys = {key for text in strings(errors) for key in _KEY.findall(text)}
    if len(keys) > _MOST_KEYS:  # Each is looked for in all of the evidence.
        raise InvalidInput(f"its errors hold more than {_MOST_KEYS} texts that look like keys.")
    return dict(masked(evidence, keys))


def _ending(evidence: Json) -> Ending:
    ending = ending_of(evidence.get("output"), evidence.get("call"))
    error = evidence.get("error")
    if limit := dig(evidence, "limit", "type"):
        error = error or f"The sample reached Inspect's {limit} limit."
    # An error after a whole reply is the scorer's. One amid tool calls leaves no reply.
    cut_off = "error" in evidence and ending.outcome is Outcome.TOOL_CALL
    if ending.outcome is not Outcome.FAILED and not cut_off:
        return ending
    reading = Reading(stop_reason=ending.reading.stop_reason)
    message = error or ending.error or "The call failed."
    return replace(ending, outcome=Outcome.FAILED, reading=reading, error=excerpt(message, 500))


def _response_id(sample: Json, header: Json, asked: Asked, ending: Ending) -> str:
    """Older logs give a sample no uuid."""
    spec = header["eval"]
    origin = word(sample.get("uuid"), spec.get("task_id"), spec.get("run_id"), spec.get("created"))
    said = (asked.prompt, ending.reading.text, ending.outcome is Outcome.FAILED)
    parts = json.dumps([origin, spec["model"], str(sample["id"]), sample["epoch"], *said])
    return "r" + hashlib.sha256(parts.encode()).hexdigest()[:20]


def _time(*candidates: Any) -> datetime | None:
    try:
        given = datetime.fromisoformat(word(*candidates) or "")
        return given.astimezone(UTC) if given.tzinfo else given.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        return None
