"""How fast the index of near-duplicates is, and whether it misses any.

    python -m benchmarks.duplicates [--prompts N] [--checked N] [--corpus NAME]

Prompts are made-up words, as unevenly common as real ones, between real frame words. Queries are
prompts with one edit. Recall is against comparing a query with every prompt by `similarity`.
"""

import argparse
import random
import time
import tracemalloc
from collections.abc import Callable, Iterator
from functools import partial
from itertools import accumulate, islice
from statistics import median

from core.duplicates.index import DuplicateIndex
from core.duplicates.similarity import NEAR, similarity
from core.duplicates.wording import _reduced_word

# A language's letters and frame words, and what goes between words.
LANGUAGES = {
    "English": ("etaoinshrdlcumwfgypbvk", "How do I the a of in to and with", " "),
    "Ukrainian": ("оаниівтерсклудмпязьбгчхжйї", "Як можна у на з і для що", " "),
    "Arabic": ("اليمونرتبةعدسفهكقأحجشطص", "كيف يمكنني في من على أن", " "),
    "Chinese": ("".join(map(chr, range(0x4E00, 0x4E00 + 3000))), "如何 我 的 在 和 应该", ""),
}
TEMPLATES = [
    "As a {} working with a {}, how should I check the {} before the {} is moved?",
    "What does the manual say about storing a {} near the {} when the {} has no {}?",
    "Write a short checklist for a {} who must inspect the {}, the {} and the {}.",
]
NOUNS = "medic driver cook pilot tent truck radio pump stove map boat crate rope lamp"
QUERIES = 200

Writer = Callable[[int], str]  # gives a text of so many characters


def varied(language: str, rng: random.Random) -> Writer:
    letters, frame, space = LANGUAGES[language]
    weights = list(accumulate(1 / (rank + 3) for rank in range(len(letters))))
    lengths = (3, 10) if space else (1, 3)
    words = frame.split() + [
        "".join(rng.choices(letters, cum_weights=weights, k=rng.randint(*lengths)))
        for _ in range(20_000)
    ]
    zipf = list(accumulate(1 / (rank + 2) for rank in range(len(words))))

    def write(length: int) -> str:
        clauses = (rng.choices(words, cum_weights=zipf, k=8) for _ in range(length // 8 + 1))
        return _cut((space.join(clause) + "," + space for clause in clauses), length)

    return write


def templated(rng: random.Random) -> Writer:
    def write(length: int) -> str:
        template, nouns = rng.choice(TEMPLATES) + " ", NOUNS.split()
        return _cut((template.format(*rng.choices(nouns, k=4)) for _ in range(length)), length)

    return write


def _cut(parts: Iterator[str], length: int) -> str:
    text = ""
    while len(text) < length:
        text += next(parts)
    return text[: length - 1] + "?"


def edited(text: str, rng: random.Random) -> str:
    at = rng.randrange(len(text) - 1)
    first, comma, rest = text.partition(",")
    return rng.choice(
        [
            text.upper(),
            text[:at] + text[at + 1] + text[at] + text[at + 2 :],
            text[:at] + text[at + len(text) // 10 :],
            f"{rest}{comma} {first}",
            f"Hello, could you please tell me: {text}",
        ]
    )


def milliseconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return 1000 * (time.perf_counter() - start)


def megabytes(prompts: list[str]) -> str:
    _reduced_word.cache_clear()
    tracemalloc.start()
    index = DuplicateIndex()
    index.add(enumerate(prompts))
    held, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return f"{held / 1e6:.0f}, {peak / 1e6:.0f}"


def recall(index: DuplicateIndex, prompts: list[str], queries: list[str]) -> str:
    found = wanted = 0
    for query in queries:
        near = {key for key, prompt in enumerate(prompts) if similarity(query, prompt) >= NEAR}
        found += len(near & {match.key for match in index.similar(query)})
        wanted += len(near)
    return f"{found} of {wanted}"


def measure(write: Writer, lengths: tuple[int, int], count: int, checked: int) -> list[str]:
    rng = random.Random(0)
    prompts = [write(rng.randint(*lengths)) for _ in range(count)]
    queries = [edited(prompt, rng) for prompt in rng.choices(prompts, k=QUERIES)]
    index = DuplicateIndex()

    def first_matches(text: str) -> object:
        return list(islice(index.similar(text), 5))

    memory = megabytes(prompts)
    _reduced_word.cache_clear()
    build = milliseconds(partial(index.add, enumerate(prompts)))
    asking = [milliseconds(partial(first_matches, query)) for query in queries]
    long = milliseconds(partial(first_matches, write(20_000)))
    found = recall(index, prompts, queries[:checked])
    adding = [milliseconds(partial(index.add, [entry])) for entry in enumerate(queries, count)]
    times = [f"{median(each):.1f}, {max(each):.1f}" for each in (asking, adding)]
    return [f"{build / 1000:.2f}", memory, *times, f"{long:.0f}", found]


def main() -> None:
    parser = argparse.ArgumentParser(description="Speed and recall of the near-duplicate index.")
    parser.add_argument("--prompts", type=int, default=30_000)
    parser.add_argument("--checked", type=int, default=3, help="queries whose recall is measured")
    parser.add_argument("--corpus", default="", help="only those whose name holds this text")
    options = parser.parse_args()

    rng = random.Random(0)
    corpora = {language: (varied(language, rng), (60, 400)) for language in LANGUAGES}
    corpora["Chinese, short"] = varied("Chinese", rng), (8, 30)
    corpora["Templates"] = templated(rng), (60, 400)
    corpora["Templates, short"] = templated(rng), (70, 70)
    print(
        "| Prompts | Build, s | MB: held, peak | Query, ms: median, worst "
        "| Add one, ms: median, worst | 20,000 characters, ms | Recall |"
    )
    print("|---" * 7 + "|")
    for name, (write, lengths) in corpora.items():
        if options.corpus in name:
            cells = measure(write, lengths, options.prompts, options.checked)
            print(f"| {' | '.join([name, *cells])} |", flush=True)


if __name__ == "__main__":
    main()
