"""For many texts at once, their nearest near-duplicates among many others.

The matches are those that `similarity` gives pair by pair. It is the best of three scores, for
copies, typos and shared trigrams, and each has its own search. There is one shortcut: a text that
is like hundreds of others gets as many matches as it should, but they may not be the very best.
"""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from core.duplicates.index import Match
from core.duplicates.overlap_search import add_overlapping
from core.duplicates.shortlist import Shortlist
from core.duplicates.trigram_sets import TrigramSets
from core.duplicates.typo_search import add_misspelt
from core.duplicates.wording import Wording, wording


def nearest(
    queries: Sequence[str],
    among: Sequence[str],
    *,
    before: Sequence[int] | None = None,
    most: int = 1,
) -> list[list[Match]]:
    """For each query, up to `most` rows of `among` whose similarity is at least NEAR.

    The best come first, and among equals the lower row. With `before`, query i looks only at the
    rows below `before[i]`.
    """
    limits = [len(among)] * len(queries) if before is None else before
    if len(limits) != len(queries):
        raise ValueError(f"before has {len(limits)} rows for {len(queries)} queries")
    if most < 1 or not (len(queries) and len(among)):
        return [[] for _ in queries]
    wordings = {text: wording(text) for text in {*among, *queries}}
    # Queries are numbered after the rows.
    texts = [wordings[text] for text in (*among, *queries)]
    shortlists = {at: Shortlist(most, limit) for at, limit in enumerate(limits, len(among))}
    _add_copies(texts, len(among), shortlists, most)
    if unsettled := {at: each for at, each in shortlists.items() if each.before > 0}:
        rows = np.array(_rows_that_can_win(texts[: len(among)], most), dtype=np.intp)
        sets = TrigramSets([text.outline for text in texts])
        add_overlapping(sets, rows, unsettled)
        add_misspelt(texts, sets.sizes, rows, unsettled)
    return [shortlist.matches() for shortlist in shortlists.values()]


def _add_copies(
    texts: Sequence[Wording], rows: int, shortlists: dict[int, Shortlist], most: int
) -> None:
    copies: dict[str, list[int]] = {}
    for row, text in enumerate(texts[:rows]):
        if text.letters:
            copies.setdefault(text.letters, []).append(row)
    for at, shortlist in shortlists.items():
        found = [row for row in copies.get(texts[at].letters, [])[:most] if row < shortlist.before]
        if found:
            shortlist.add(found, [1.0] * len(found))


def _rows_that_can_win(texts: Sequence[Wording], most: int) -> list[int]:
    """A row that is worded as `most` earlier ones are loses every tie to them."""
    seen: Counter[Wording] = Counter()
    rows = []
    for row, text in enumerate(texts):
        seen[text] += 1
        if seen[text] <= most:
            rows.append(row)
    return rows
