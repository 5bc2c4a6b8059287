"""The alternatives that the model weighed for the first token of its answer."""

import re
import sys
from typing import Any

from core.providers.loose_json import Json, dig, objects, word

_END_OF_REASONING = re.compile(r"</think>|final<\|message\|>")

# The token that was chosen, and each alternative's token and log-probability.
Step = tuple[str, list[tuple[Any, Any]]]


def first_token(body: Any, answer: str, *, reasoned: bool) -> list[Json] | None:
    """Likeliest first. Reasoning and blank tokens before the answer are passed over."""
    steps = _steps(body)
    start = _start_of(answer.strip(), "".join(token for token, _ in steps), reasoned=reasoned)
    if start is None:
        return None
    for token, alternatives in steps:
        if token[max(start, 0) :].strip():
            usable = [
                {"token": text, "logprob": float(logprob)}
                for text, logprob in alternatives
                if isinstance(text, str) and _is_finite(logprob)
            ]
            return sorted(usable, key=lambda each: each["logprob"], reverse=True) or None
        start -= len(token)
    return None


def _start_of(answer: str, tokens: str, *, reasoned: bool) -> int | None:
    """Some servers list the reasoning's tokens too, and some only the answer's."""
    if not answer:
        return None
    if not reasoned:
        return 0
    if end := _END_OF_REASONING.search(tokens):
        return end.end()
    # Only the opening is compared, since a token that is part of a character is spelled otherwise.
    if tokens.lstrip().startswith(answer[:20]) and len(tokens) < 2 * len(answer) + 20:
        return 0
    return start if (start := tokens.rfind(answer)) >= 0 else None


def _steps(body: Any) -> list[Step]:
    if result := dig(body, "candidates", 0, "logprobsResult"):
        return [
            _step(chosen, dig(result, "topCandidates", n, "candidates"), "logProbability")
            for n, chosen in enumerate(objects(dig(result, "chosenCandidates")))
        ]
    chat = dig(body, "choices", 0, "logprobs")
    if isinstance(tokens := dig(chat, "tokens"), list):  # as in OpenAI's older completions
        return [_older_step(chat, n) for n in range(len(tokens))]
    listed = objects(dig(chat, "content")) or objects(dig(body, "logprobs"))  # or Ollama's
    for item in objects(dig(body, "output")):
        if item.get("type") == "message":
            parts = objects(item.get("content"))
            listed += [each for part in parts for each in objects(part.get("logprobs"))]
    return [_step(chosen, chosen.get("top_logprobs"), "logprob") for chosen in listed]


def _step(chosen: Json, top: Any, field: str) -> Step:
    alternatives = [(each.get("token"), each.get(field)) for each in objects(top) or [chosen]]
    return word(chosen.get("token")) or "", alternatives


def _older_step(logprobs: Json, n: int) -> Step:
    token, top = word(logprobs["tokens"][n]) or "", dig(logprobs, "top_logprobs", n)
    if isinstance(top, dict) and top:
        return token, list(top.items())
    return token, [(token, dig(logprobs, "token_logprobs", n))]


def _is_finite(number: Any) -> bool:
    return type(number) in (int, float) and abs(number) <= sys.float_info.max
