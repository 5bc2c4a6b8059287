"""For many short queries, the short rows that are a typo or two away."""

from collections.abc import Mapping, Sequence
from functools import cache, partial
from itertools import groupby

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import process
from rapidfuzz.distance import OSA

from core.duplicates.shortlist import FEW, Rows, Scores, Shortlist
from core.duplicates.similarity import MAX_TYPOS, SHORT, typo_score
from core.duplicates.spellings import Spellings
from core.duplicates.wording import Wording


def add_misspelt(
    texts: Sequence[Wording],
    sizes: NDArray[np.intp],
    rows: Rows,
    shortlists: Mapping[int, Shortlist],
) -> None:
    """`rows`, in rising order, and the keys of `shortlists` are places in `texts` and `sizes`."""
    lengths = np.array([len(text.letters) for text in texts])
    short = (lengths <= SHORT) & np.array([bool(text.outline) for text in texts])
    rows = rows[short[rows]]
    queries = sorted(filter(short.item, shortlists), key=lengths.item)
    letters = np.array([text.letters for text in texts], dtype=object)
    spellings = Spellings(np.where(short, letters, "").tolist())

    def scores(query: int, others: Rows) -> Scores:
        (typos,) = process.cdist(
            [letters[query]], letters[others].tolist(), scorer=OSA.distance, score_cutoff=MAX_TYPOS
        )
        if typos.min() > MAX_TYPOS:
            return np.zeros(len(others))
        return np.where(typos <= MAX_TYPOS, typo_score(typos, sizes[query] + sizes[others]), 0)

    at_most = cache(lambda typos, total: float(typo_score(typos, total)))
    for length, alike in groupby(queries, key=lengths.item):
        window = rows[np.abs(lengths[rows] - length) <= MAX_TYPOS]
        tallies, largest = spellings.tallies[window], sizes[window].max(initial=0)
        for query in alike:
            shortlist = shortlists[query]
            end = window.searchsorted(shortlist.before)
            # A typo takes away one letter at most, and adds one at most.
            changed = np.bitwise_count(tallies[:end] ^ spellings.tallies[query])
            passing = changed <= 2 * MAX_TYPOS
            if np.count_nonzero(passing) <= FEW:
                shortlist.score_all(window[:end].compress(passing), partial(scores, query))
                continue
            # Enough rows that are one typo away spare the search among those that are two.
            for typos in range(1, MAX_TYPOS + 1):
                if at_most(typos, sizes[query] + largest) >= shortlist.floor:
                    others = window[:end].compress(changed <= 2 * typos)
                    others = others.compress(spellings.out_of_place(query, others) <= typos)
                    shortlist.score_all(others, partial(scores, query))
