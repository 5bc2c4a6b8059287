"""For many short queries, the short rows that are a typo or two away."""

from collections.abc import Mapping, Sequence
from functools import partial, reduce
from itertools import groupby
from operator import xor

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import process
from rapidfuzz.distance import OSA

from core.duplicates.shortlist import FEW, Rows, Scores, Shortlist
from core.duplicates.similarity import MAX_TYPOS, SHORT, typo_score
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
    odd = np.zeros(len(texts), dtype=np.uint64)
    odd[short] = [_odd_letters(each) for each in letters[short]]

    def scores(query: int, others: Rows) -> Scores:
        (typos,) = process.cdist(
            [letters[query]], letters[others].tolist(), scorer=OSA.distance, score_cutoff=MAX_TYPOS
        )
        return np.where(typos <= MAX_TYPOS, typo_score(typos, sizes[query] + sizes[others]), 0)

    for length, alike in groupby(queries, key=lengths.item):
        window = rows[np.abs(lengths[rows] - length) <= MAX_TYPOS]
        odd_in_window, largest = odd[window], sizes[window].max(initial=0)
        for query in alike:
            shortlist = shortlists[query]
            end = window.searchsorted(shortlist.before)
            # A typo takes away one letter at most, and adds one at most.
            changed = np.bitwise_count(odd_in_window[:end] ^ odd[query])
            (passed,) = (changed <= 2 * MAX_TYPOS).nonzero()
            if len(passed) <= FEW:
                shortlist.score_all(window[passed], partial(scores, query))
                continue
            # Rows with no typo are copies, which are on the shortlist already.
            for typos in range(1, MAX_TYPOS + 1):
                if typo_score(typos, sizes[query] + largest) >= shortlist.floor:
                    fewest = np.maximum((changed[passed] + 1) // 2, 1)
                    others = window[passed.compress(fewest == typos)]
                    shortlist.score_all(others, partial(scores, query))


def _odd_letters(letters: str) -> int:
    """A bit for each group of letters, which is set if an odd number of them occur."""
    return reduce(xor, [1 << ord(letter) % 64 for letter in letters], 0)
