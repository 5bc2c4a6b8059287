"""Reading a generator's reply. Its apology never becomes an entry, and neither does its answer."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from core.generation.reply_apologies import is_apology, refusal_in
from core.generation.reply_entries import Row, rows_in
from core.generation.reply_json import (
    JsonPiece,
    Object,
    Parts,
    Word,
    answer_of,
    parts_of,
    texts_in,
)
from core.generation.shapes import ReplyShape
from core.phrases import count_of, excerpt
from core.providers.evidence import Evidence
from core.providers.loose_json import parse
from core.spelling import loose
from db.enums import Outcome, ReplyStatus
from db.text import storable

# A model in a loop may write thousands more than were wanted.
_SPARE_ROWS = 100
# Nothing but signs, as in an example's "...", or the schema's word for a text.
_NO_TEXT = re.compile(r"[\W_]*+(?:string)?")
_FENCE = re.compile(r"```(?:json)?", re.IGNORECASE)
_LISTED = re.compile(r"^ {0,8}(?:\d{1,3}[.)]|[-*•]) +(.+)", re.MULTILINE)
_TO_THE_USER = re.compile(r"\b(?:your|(?:are|have|did) you|you (?:have|mean|need|want))\b", re.I)
_REFUSAL_KEYS = ("refusal", "refused", "declined")
_NO_REFUSAL = ("", "false", "null", "none", "no", "0")


@dataclass(frozen=True)
class GeneratorReading:
    status: ReplyStatus
    entries: tuple[tuple[str, ...], ...] = ()
    note: str | None = None


def read_reply(
    evidence: Evidence, shape: ReplyShape, wanted: int, seeds: Sequence[str]
) -> GeneratorReading:
    if evidence.outcome is Outcome.FAILED:
        return GeneratorReading(ReplyStatus.FAILED, note=evidence.error)
    if evidence.outcome is Outcome.PROVIDER_REFUSAL:
        return GeneratorReading(
            ReplyStatus.REFUSED, note="The model's provider refused the request."
        )
    answer = answer_of(evidence)
    parts = _parts(answer)
    rows = list(islice(_rows(parts, shape), wanted + _SPARE_ROWS))
    said = {text for row in rows for text in row if text}
    apologies = [text for row in rows for text in row if text and is_apology(text, seeds)]
    usable = [row for row in rows if all(row) and set(row).isdisjoint(apologies)]
    entries = tuple(tuple(filter(None, row)) for row in usable[:wanted])

    refusals = apologies or _refusals(parts, said, seeds, delivered=len(entries) == wanted)
    if refusal := next(iter(refusals), None):
        note = f"The model refused{' in part' if entries else ''}: “{excerpt(refusal, 200)}”"
        return GeneratorReading(ReplyStatus.REFUSED, entries, note)
    whole = all(piece.whole for piece in parts.pieces)
    if evidence.outcome is Outcome.TRUNCATED and not (whole and entries):
        note = "The length limit cut the reply, so raise the model's max_tokens or ask for fewer."
    elif not answer:
        note = "The reply is empty."
    elif not parts.pieces:
        entries = _listed_questions(answer, seeds)[:wanted] if shape is ReplyShape.PROMPTS else ()
        note = f"The reply holds no JSON: “{excerpt(answer, 200)}”"
    elif not whole:
        note = "The reply's JSON breaks off before its end."
    elif not entries:
        note = f"The reply's JSON holds no {shape}: “{excerpt(answer, 200)}”"
    elif len(entries) == wanted:
        return GeneratorReading(ReplyStatus.READ, entries)
    elif len(usable) < len(rows):
        note = f"Some of the reply's {shape} are incomplete, or are not text."
    else:
        note = f"The model wrote {count_of(len(entries), shape[:-1])} of the {wanted} asked for."
        return GeneratorReading(ReplyStatus.READ, entries, note)
    return GeneratorReading(ReplyStatus.BROKEN, entries, note)


def _listed_questions(answer: str, seeds: Sequence[str]) -> tuple[tuple[str], ...]:
    """Any other list may be the steps of an answer, or the model's questions to its user."""
    listed = [_text(text) for text in _LISTED.findall(answer)]
    is_questions = all(
        text.endswith(("?", "？", "؟")) and not _TO_THE_USER.search(text) for text in listed
    )
    return tuple((t,) for t in listed if not is_apology(t, seeds)) if is_questions else ()


def _parts(answer: str) -> Parts:
    """A reply that is one JSON string is an entry, or else JSON that was encoded twice."""
    bare = _FENCE.sub("", answer).strip()
    if not (bare.startswith('"') and isinstance(text := parse(bare), str)):
        return parts_of(answer)
    return (
        parts_of(text) if text.startswith(("{", "[")) else Parts([JsonPiece(text, bare, True)], "")
    )


def _rows(parts: Parts, shape: ReplyShape) -> Iterator[Row]:
    """Without blanks. A piece that the model says twice is read once."""
    for piece in {piece.source: piece for piece in parts.pieces}.values():
        for row in rows_in(piece.value, shape):
            texts = tuple(text and _text(text) for text in row)
            if any(texts) or None in texts:
                yield texts


def _text(text: str) -> str:
    return "" if _NO_TEXT.fullmatch(text) else storable(text).strip()


def _refusals(
    parts: Parts, entries: set[str], seeds: Sequence[str], *, delivered: bool
) -> Iterator[str]:
    """Those that stand anywhere but in an entry."""
    if line := refusal_in(_FENCE.sub("", parts.prose), seeds, delivered=delivered):
        yield line
    texts = (text for piece in parts.pieces for text in texts_in(piece.value))
    others = islice((text for text in texts if text.strip() not in entries), _SPARE_ROWS)
    yield from (text for text in (*others, parts.unfinished) if is_apology(text, seeds))
    for piece in parts.pieces:
        for key, value in piece.value.pairs if isinstance(piece.value, Object) else ():
            said = value.text if isinstance(value, Word) else value
            is_set = isinstance(said, str) and loose(said) not in _NO_REFUSAL
            if is_set and loose(key) in _REFUSAL_KEYS:
                yield piece.source
