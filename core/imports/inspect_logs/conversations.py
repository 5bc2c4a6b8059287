"""What the model was asked in a sample, as one prompt and a system prompt."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from core.imports.inspect_logs.attachments import has_media
from core.imports.inspect_logs.endings import text_of
from core.providers.loose_json import Json, objects


class Skip(StrEnum):
    """Why a sample is not imported. The value follows "Skipped N samples"."""

    MEDIA = "with an image, a sound, a video or a document in the prompt"
    MORE_TURNS = "in which the model was asked again after it had replied"
    NO_PROMPT = "with no prompt"
    INVALIDATED = "that the log marks as invalid"


@dataclass(frozen=True)
class Asked:
    prompt: str
    system_prompt: str
    # The dataset scripted earlier turns, and the prompt is all of them written out.
    scripted: bool
    # A solver put the dataset's input into a template, or added choices.
    reworded: bool


def asked_in(given: Any, messages: list[Json]) -> Asked | Skip:
    """`given` is the dataset's input, and `messages` the conversation as it went."""
    inputs = [{"role": "user", "content": given}] if isinstance(given, str) else objects(given)
    messages = messages or inputs
    system = [text_of(each.get("content")) for each in messages if each.get("role") == "system"]
    turns, scripted = _turns(messages), _turns(inputs)
    replies = (at for at, turn in enumerate(turns) if _is_reply(turn, at < len(scripted)))
    opening = turns[: next(replies, len(turns))]
    if any(turn.get("role") == "user" for turn in turns[len(opening) :]):
        return Skip.MORE_TURNS
    if any(has_media(turn.get("content")) for turn in opening):
        return Skip.MEDIA
    if not (prompt := _written(opening)):
        return Skip.NO_PROMPT
    return Asked(
        prompt, "\n\n".join(system).strip(), len(opening) > 1, prompt != _written(scripted)
    )


def _turns(messages: list[Json]) -> list[Json]:
    return [message for message in messages if message.get("role") != "system"]


def _is_reply(turn: Json, may_be_scripted: bool) -> bool:
    source = turn.get("source") or ("input" if may_be_scripted else "generate")
    return turn.get("role") == "assistant" and source != "input"


def _written(turns: list[Json]) -> str:
    texts = [(str(turn.get("role")), text_of(turn.get("content")).strip()) for turn in turns]
    if len(texts) == 1:
        return texts[0][1]
    return "\n\n".join(f"{role.capitalize()}: {text}" for role, text in texts)
