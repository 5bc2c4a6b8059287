"""Scanning very many texts."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING

from core.scanner.degrees import DEGREES
from core.scanner.emails import EMAILS
from core.scanner.grids import GRIDS
from core.scanner.identifiers import SERVICE_NUMBERS
from core.scanner.phones import PHONES
from core.scanner.portion_marks import PORTION_MARKS
from core.scanner.scan import SHAPES, Finding, scan, scan_from

if TYPE_CHECKING:
    from core.scanner.prefilter import Prefilter

# In characters. Below the first the prefilter costs more than it saves; the second bounds memory.
_SMALLEST_BATCH = 30_000
_LARGEST_BATCH = 25_000_000


def scan_many(texts: Sequence[str]) -> Iterator[tuple[int, list[Finding]]]:
    """The place and the findings of each text that has some, exactly as `scan` gives them."""
    for first, batch in _batches(texts):
        if sum(map(len, batch)) < _SMALLEST_BATCH:
            scanned = enumerate(map(scan, batch))
            yield from ((first + place, found) for place, found in scanned if found)
            continue
        for place, starts in sorted(_prefilter().starts(batch).items()):
            if found := scan_from(batch[place], starts):
                yield first + place, found


def _batches(texts: Sequence[str]) -> Iterator[tuple[int, Sequence[str]]]:
    first = size = 0
    for place, text in enumerate(texts):
        size += len(text)
        if size >= _LARGEST_BATCH:
            yield first, texts[first : place + 1]
            first, size = place + 1, 0
    yield first, texts[first:]


@cache
def _prefilter() -> "Prefilter":
    from core.scanner.prefilter import Prefilter  # small scans need not load Arrow

    # Three passes, since one would overflow the memory that RE2 is given. What ordinary answers
    # often match is kept apart, so that those answers are not read again for every rare shape.
    often, places = (*PHONES, *PORTION_MARKS, *EMAILS), (*GRIDS, *DEGREES, *SERVICE_NUMBERS)
    return Prefilter([often, places, [shape for shape in SHAPES if shape not in often + places]])
