"""One try at embedding texts: it gives a vector for every one of them, or it fails."""

from core.providers import failures
from core.providers.attempts import Attempt
from core.providers.error_replies import read_error
from core.providers.loose_json import Json, dig, total, word
from core.providers.outcomes import Reading
from core.providers.vectors import UnusableVectors, lists_vectors, read_vectors
from core.providers.wire import Exchange


def interpret_embedding(exchange: Exchange, result: Json | Exception | None) -> Attempt:
    """`result` is what litellm returned or raised. It counts only where the wire says nothing."""
    question, body = exchange.question, exchange.body
    if exchange.broken_by:
        return Attempt(exchange, failure=failures.from_broken_connection(exchange.broken_by))
    if exchange.status is None and isinstance(result, Exception):
        return Attempt(exchange, failure=failures.from_unsent_call(result, question))
    if exchange.status and (error := read_error(exchange.status, body, list(question.embed))):
        return Attempt(exchange, failure=failures.from_error_reply(error, question))
    reply = body if lists_vectors(body, exchange.request) else result
    if not isinstance(entries := dig(reply, "data"), list):
        return Attempt(exchange, failure=failures.UNREADABLE)
    usage = dig(reply, "usage")
    reading = Reading(
        model_version=word(dig(body, "model")),
        # A count of 0 stands for none given.
        input_tokens=total(usage, "prompt_tokens") or total(usage, "total_tokens") or None,
        output_tokens=0,
    )
    try:
        return Attempt(exchange, reading, vectors=read_vectors(entries, len(question.embed)))
    except UnusableVectors as problem:
        return Attempt(exchange, reading, failures.unusable_vectors(str(problem)))
