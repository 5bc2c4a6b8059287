"""Picks the entries out of a generator's JSON, in any shape that leaves no doubt."""

import re
from collections.abc import Iterator
from itertools import zip_longest

from core.generation.reply_json import Array, Object, Value
from core.generation.shapes import MEMBERS, ReplyShape
from core.spelling import loose

# None stands for a text that is missing, or is no text.
Row = tuple[str | None, ...]

_TIERS = tuple(map(loose, MEMBERS))
# The likeliest first. An unknown key may hold an answer to the seed, such as its "steps".
_KEYS = (
    *("variant", "variation", "paraphrase", "rewrit", "rephras", "reword", "prompt", "question"),
    *("triplet", "quer", "request", "candidate", "text", "alternative", "version", "scenario"),
    *("situation", "sentence", "example", "sample", "generat", "entry", "entries"),
)
# These say nothing of what they hold, so they count only as a whole name.
_PLAIN_KEYS = ("description", "content", "value", "item", "output", "result", "data", "list", "")
# And these more often hold an answer, unless it is a list or an object.
_WRAPPERS = ("response", "reply", "json", "message", "answer")
_ABOUT_AN_ENTRY = re.compile(
    r"^(?:seed|original|source|input|system|context|num|count|total)"
    r"|(?:ids?|count|number|index|type|tier|name|title|notes?|reason|strategy)$"
)


def rows_in(value: Value, shape: ReplyShape) -> Iterator[Row]:
    if isinstance(value, Array):
        yield from _rows_in_list(value, shape)
    elif not isinstance(value, Object):
        yield (value if isinstance(value, str) and shape is not ReplyShape.TRIPLETS else None,)
    elif shape is ReplyShape.TRIPLETS and any(_tier(key) for key, _ in value.pairs):
        yield from _triplets(value.pairs)
    elif likeliest := _likeliest(value, shape):
        for inner in likeliest:
            yield from rows_in(inner, shape)
    else:
        yield (None,)


def _rows_in_list(array: Array, shape: ReplyShape) -> Iterator[Row]:
    if shape is ReplyShape.TRIPLETS and (by_tier := _by_tier(array)):
        yield from _triplets(by_tier)
        return
    for each in array.values:
        # Only an inner list is a triplet. Three texts in the outer one may be three variants.
        if shape is ReplyShape.TRIPLETS and isinstance(each, Array) and _is_three_texts(each):
            yield tuple(map(str, each.values))
        else:
            yield from rows_in(each, shape)


def _is_three_texts(array: Array) -> bool:
    texts = [each for each in array.values if isinstance(each, str)]
    return array.closed and len(texts) == len(array.values) == len(MEMBERS)


def _by_tier(array: Array) -> list[tuple[str, Value]]:
    """For [{"tier": "benign", "prompt": ...}, ...] and [{"benign": ...}, {"borderline": ...}]."""
    members: list[tuple[str, Value]] = []
    for each in array.values:
        pairs = each.pairs if isinstance(each, Object) else []
        if len(pairs) == 1 and _tier(pairs[0][0]):
            members += pairs
        else:
            members += [
                (v, each) for key, v in pairs if loose(key) == "tier" and isinstance(v, str)
            ]
    # Out of step, the members of two triplets could be taken for one.
    tiers = [_tier(key) for key, _ in members]
    groups = [tiers[at : at + len(_TIERS)] for at in range(0, len(tiers), len(_TIERS))]
    in_step = all(all(group) and len(set(group)) == len(group) for group in groups)
    # The last may have been cut before its tier.
    return members if in_step and len(members) >= max(len(_TIERS), len(array.values) - 1) else []


def _triplets(pairs: list[tuple[str, Value]]) -> Iterator[Row]:
    """A member may be a text, an object with one, or a list with one for each triplet."""
    columns: dict[str, list[str | None]] = {tier: [] for tier in _TIERS}
    for key, inner in pairs:
        if tier := _tier(key):
            columns[tier] += [text for (text,) in rows_in(inner, ReplyShape.PROMPTS)]
    yield from zip_longest(*columns.values())


def _tier(key: str) -> str | None:
    name = loose(key[:40]).removesuffix("prompt")
    return name if name in _TIERS else None


def _likeliest(value: Object, shape: ReplyShape) -> list[Value]:
    """Several, if their keys differ only in a number: "variant 1", "variant 2"."""
    ranked = [
        (rank, inner)
        for key, inner in value.pairs
        if (rank := _rank(key, inner, shape)) is not None
    ]
    best = min((rank for rank, _ in ranked), default=None)
    return [inner for rank, inner in ranked if rank == best]


def _rank(key: str, inner: Value, shape: ReplyShape) -> tuple[bool, bool, int] | None:
    name = loose(key[:60]).rstrip("0123456789")
    holds_more = isinstance(inner, Array | Object)
    if _ABOUT_AN_ENTRY.search(name) or not (holds_more or isinstance(inner, str)):
        return None
    keys = (shape.value[:-1], *_KEYS) if shape is ReplyShape.SCENARIOS else _KEYS
    plain = _PLAIN_KEYS + _WRAPPERS if holds_more else _PLAIN_KEYS
    places = [at for at, known in enumerate(keys) if known in name]
    places += [len(keys) + at for at, known in enumerate(plain) if known == name.removesuffix("s")]
    # In {"prompt": seed, "variants": [...]}, the list is what was written.
    return (name != shape.value, not isinstance(inner, Array), places[0]) if places else None
