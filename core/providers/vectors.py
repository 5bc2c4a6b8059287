"""Reads the vectors in an embedding model's reply, and refuses those that cannot be compared."""

from base64 import b64decode
from typing import TYPE_CHECKING, Any

from core.providers.loose_json import Json, dig, objects

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


class UnusableVectors(ValueError):
    """Its message says what is wrong with them."""


def lists_vectors(body: Any, request: Json | None) -> bool:
    """In OpenAI's format. Some providers pack other kinds of number, which litellm knows."""
    if not isinstance(entries := dig(body, "data"), list):
        return False
    packed = any(isinstance(entry.get("embedding"), str) for entry in objects(entries))
    return not packed or dig(request, "encoding_format") == "base64"


def read_vectors(entries: list[Any], count: int) -> "NDArray[np.float32]":
    """One row of unit length for each of `count` texts, in the order of the texts."""
    if len(entries) != count:
        raise UnusableVectors(f"it gave {len(entries):,} where {count:,} were asked for")
    by_index = {_index(entry, at): dig(entry, "embedding") for at, entry in enumerate(entries)}
    if by_index.keys() != set(range(count)):
        raise UnusableVectors("their indexes are not those of the texts")
    rows = [_numbers(by_index[at]) for at in range(count)]
    if len(set(map(len, rows))) > 1:
        raise UnusableVectors("they differ in length")
    return of_unit_length(rows)


def of_unit_length(rows: Any) -> "NDArray[np.float32]":
    import numpy as np  # here, so that commands which call no model start quickly

    vectors = np.asarray(rows, dtype=np.float64)
    with np.errstate(over="ignore"):
        lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    if not np.isfinite(lengths).all():
        raise UnusableVectors("one holds NaN or infinity")
    if not lengths.all():
        raise UnusableVectors("one is empty or all zeros")
    unit: NDArray[np.float32] = (vectors / lengths).astype(np.float32)
    return unit


def _index(entry: Any, place: int) -> int | None:
    index = dig(entry, "index")
    if index is None:  # Google leaves out an index of 0, and some servers give none
        return place
    return index if type(index) is int else None


def _numbers(embedding: Any) -> "NDArray[Any]":
    import numpy as np

    try:
        if isinstance(embedding, str):
            return np.frombuffer(b64decode(embedding, validate=True), dtype="<f4")
        if (numbers := np.array(embedding)).ndim == 1 and numbers.dtype.kind in "if":
            return numbers
    except ValueError:
        pass
    raise UnusableVectors("one is not a list of numbers")
