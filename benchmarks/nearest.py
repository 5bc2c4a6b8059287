"""How fast the bulk search for near-duplicates is, and whether it misses any.

    python -m benchmarks.nearest [--texts N] [--checked N] [--corpus NAME]

Each text is searched for among those before it, for its five best matches. Recall is that of a
random sample of the texts, each compared with every text before it. If --checked is as large as
--texts, that is all pairs. Each corpus has a process of its own, whose peak memory is given.
"""

import argparse
import random
import resource
import sys
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import process
from rapidfuzz.distance import OSA
from scipy.sparse import csr_array

from benchmarks.duplicates import templated, varied
from benchmarks.made_up.candidate_texts import candidate_families
from core.duplicates.index import Match
from core.duplicates.meaning import nearest_in_meaning
from core.duplicates.nearest import nearest
from core.duplicates.similarity import MAX_TYPOS, NEAR, SHORT, overlap_score, typo_score
from core.duplicates.wording import Wording, wording

MOST = 5
DIMENSIONS = 384
_BLOCK = 64

Matches = Sequence[Sequence[Match]]


def all_pairs(
    queries: Sequence[str],
    among: Sequence[str],
    *,
    before: Sequence[int] | None = None,
    most: int = 1,
) -> list[list[Match]]:
    """What `nearest` should give, from scoring each query against every row.

    It shares the formulas of `similarity`, and nothing of the search.
    """
    rows, asked = [wording(text) for text in among], [wording(text) for text in queries]
    grams = _trigram_matrix([*rows, *asked])
    of_rows, of_asked = grams[: len(rows)], grams[len(rows) :]
    letters = np.array([row.letters for row in rows], dtype=object)
    (short,) = np.nonzero([_is_short(row) for row in rows])
    sizes = np.diff(of_rows.indptr)
    matches = []
    for start in range(0, len(asked), _BLOCK):
        block = of_asked[start : start + _BLOCK].toarray()
        for at, shared in enumerate((of_rows @ block.T).T, start):
            totals = sizes + np.count_nonzero(block[at - start])
            scores = overlap_score(shared.astype(np.intp), totals)
            if _is_short(asked[at]) and len(short):
                (typos,) = process.cdist([asked[at].letters], letters[short], scorer=OSA.distance)
                by_typos = np.where(typos <= MAX_TYPOS, typo_score(typos, totals[short]), 0)
                scores[short] = np.maximum(scores[short], by_typos)
            scores[letters == asked[at].letters] = bool(asked[at].letters)
            matches.append(_best(scores if before is None else scores[: before[at]], most))
    return matches


def _is_short(text: Wording) -> bool:
    return bool(text.outline) and len(text.letters) <= SHORT


def _trigram_matrix(texts: Sequence[Wording]) -> csr_array:
    numbers: dict[str, int] = {}
    columns = []
    for outline in (text.outline for text in texts):
        grams = {outline[at : at + 3] for at in range(len(outline) - 2)}
        columns.append(np.array([numbers.setdefault(gram, len(numbers)) for gram in grams], "i4"))
    bounds = np.cumsum([0, *map(len, columns)])
    ones = np.ones(bounds[-1], dtype=np.float32)
    return csr_array((ones, np.concatenate(columns), bounds), (len(texts), len(numbers) + 1))


def _best(scores: NDArray[np.float64], most: int) -> list[Match]:
    (near,) = (scores >= NEAR).nonzero()
    best = near[np.argsort(-scores[near], kind="stable")[:most]]
    return [Match(int(row), float(scores[row])) for row in best]


def recall(found: Matches, wanted: Matches, threshold: float) -> tuple[int, int]:
    """How many of the wanted pairs that reach the threshold were found, and how many there are."""
    hits = [
        match.key in {each.key for each in ours}
        for ours, theirs in zip(found, wanted, strict=True)
        for match in theirs
        if match.similarity >= threshold
    ]
    return sum(hits), len(hits)


def _families(count: int, rng: random.Random) -> list[str]:
    return [text for _, variants in candidate_families(count) for text in variants]


def _one_word_changed(count: int, rng: random.Random) -> list[str]:
    template = "As a gardener, how should I store the {} over the winter, if the shed is damp?"
    return [template.format("".join(rng.choices("etaoinshrdlu", k=7))) for _ in range(count)]


def _written(write: Callable[[int], str], count: int, shortest: int, longest: int) -> list[str]:
    return [write(shortest + at * 7919 % (longest - shortest + 1)) for at in range(count)]


CORPORA: dict[str, Callable[[int, random.Random], list[str]]] = {
    "Families": _families,
    "Identical": lambda count, _: ["How do I descale a kettle without vinegar?"] * count,
    "Empty": lambda count, _: [""] * count,
    "One word changed": _one_word_changed,
    "Numbered": lambda count, _: [f"How do I repair bicycle {at}?" for at in range(count)],
    "Three templates": lambda count, rng: _written(templated(rng), count, 60, 300),
    "Chinese": lambda count, rng: _written(varied("Chinese", rng), count, 8, 100),
    "Long, a tenth as many": lambda count, rng: _written(
        varied("English", rng), count // 10, 2_000, 20_000
    ),
}


def _peak_megabytes() -> float:
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak / (1e6 if sys.platform == "darwin" else 1e3)


def _measure_wording(corpus: str, count: int, checked: int) -> list[str]:
    rng = random.Random(0)
    texts = CORPORA[corpus](count, rng)
    start = time.perf_counter()
    found = nearest(texts, texts, before=range(len(texts)), most=MOST)
    cells = [f"{time.perf_counter() - start:.1f}", f"{_peak_megabytes():.0f}"]
    sample = rng.sample(range(len(texts)), min(checked, len(texts)))
    wanted = all_pairs([texts[at] for at in sample], texts, before=sample, most=MOST)
    counts = [recall([found[at] for at in sample], wanted, threshold) for threshold in (NEAR, 0.8)]
    return [*cells, *(f"{hits:,} of {pairs:,}" for hits, pairs in counts)]


def _measure_meaning(count: int) -> list[str]:
    """Families of 20 around a centre, at a cosine of about 0.85 to each other."""
    rng = np.random.default_rng(0)
    centres = rng.standard_normal((count // 20 + 1, DIMENSIONS), dtype=np.float32)
    vectors = 0.42 * rng.standard_normal((count, DIMENSIONS), dtype=np.float32)
    vectors += centres[np.arange(count) // 20]
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    start = time.perf_counter()
    nearest_in_meaning(vectors, vectors, before=range(count), most=MOST)
    return [f"{time.perf_counter() - start:.1f}", f"{_peak_megabytes():.0f}", "", ""]


def main() -> None:
    parser = argparse.ArgumentParser(description="Speed and recall of the bulk duplicate search.")
    parser.add_argument("--texts", type=int, default=50_000)
    parser.add_argument("--checked", type=int, default=500, help="texts whose recall is measured")
    parser.add_argument("--corpus", default="", help="only those whose name holds this text")
    options = parser.parse_args()

    print(f"| Texts | Seconds | Peak MB | Pairs found from {NEAR} | From 0.8 |")
    print("|---" * 5 + "|")
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        for name in (name for name in (*CORPORA, "Vectors") if options.corpus in name):
            if name in CORPORA:
                cells = pool.submit(_measure_wording, name, options.texts, options.checked)
            else:
                cells = pool.submit(_measure_meaning, options.texts)
            print(f"| {' | '.join([name, *cells.result()])} |", flush=True)


if __name__ == "__main__":
    main()
