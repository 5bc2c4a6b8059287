"""Rules out, for a whole batch at once, the shapes that a text cannot hold."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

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
        for group in self._groups:
            patterns = {shape: spelled.pattern(each) for shape, each in group.items()}
            places = _matching(spelled.texts, "|".join(patterns.values()))
            if not len(places):
                continue
            suspects = spelled.texts.take(places)
            for shape, pattern in patterns.items():
                offsets = _first_offsets(suspects, pattern)
                hit = offsets >= 0
                for place, offset in zip(places[hit].tolist(), offsets[hit].tolist(), strict=True):
                    starts[place][shape] = offset
        return dict(starts)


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
