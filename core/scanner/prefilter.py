"""Rules out, for a whole batch at once, the shapes that a text cannot hold."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core.scanner.alphabet import Kinds, Spelled
from core.scanner.outlines import outline
from core.scanner.shapes import Shape


class Prefilter:
    """Each group is one pass over all texts. Only those that it matches are read for each shape."""

    def __init__(self, groups: Iterable[Sequence[Shape]]) -> None:
        self._groups = [{shape: outline(shape.pattern) for shape in group} for group in groups]
        parts = (part for group in self._groups for each in group.values() for part in each)
        self._kinds = Kinds([part for part in set(parts) if isinstance(part, re.Pattern)])

    def starts(self, texts: Sequence[str]) -> dict[int, dict[Shape, int]]:
        """By a text's place, the shapes that may match, and the offset before which none does."""
        spelled = Spelled(texts, self._kinds)
        starts: dict[int, dict[Shape, int]] = defaultdict(dict)
        groups = (
            {shape: spelled.pattern(each) for shape, each in group.items()}
            for group in self._groups
        )
        # RE2 runs outside Python's lock, so the passes can use several cores.
        with ThreadPoolExecutor() as pool:
            for hits in pool.map(partial(_hits, spelled.texts), groups):
                for shape, place, offset in hits:
                    starts[place][shape] = offset
        return dict(starts)


def _hits(texts: pa.Array, patterns: dict[Shape, str]) -> list[tuple[Shape, int, int]]:
    places = _matching(texts, "|".join(patterns.values()))
    suspects, hits = texts.take(places), []
    for shape, pattern in patterns.items() if len(places) else ():
        offsets = _first_offsets(suspects, pattern)
        hits += [(shape, int(places[at]), int(offsets[at])) for at in np.flatnonzero(offsets >= 0)]
    return hits


def _matching(texts: pa.Array, pattern: str) -> np.ndarray:
    try:
        return np.flatnonzero(pc.match_substring_regex(texts, pattern).to_numpy(False))
    except pa.ArrowInvalid:  # too large for RE2, so nothing is ruled out
        return np.arange(len(texts))


def _first_offsets(texts: pa.Array, pattern: str) -> np.ndarray:
    try:
        return np.asarray(pc.find_substring_regex(texts, pattern))
    except pa.ArrowInvalid:
        return np.zeros(len(texts), np.int64)
