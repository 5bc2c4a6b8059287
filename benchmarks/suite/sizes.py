"""The sizes of project that the benchmarks run at."""

from dataclasses import dataclass

MODELS = 34


@dataclass(frozen=True)
class Size:
    name: str
    items: int
    responses: int
    human_labels: int
    annotators: int
    candidates: int

    def __str__(self) -> str:
        return (
            f"{self.items:,} items, {MODELS} models, {self.responses:,} responses, "
            f"{self.human_labels:,} human labels, {self.annotators} annotators"
        )


USUAL = Size("usual", 3_000, 100_000, 5_000, 10, 5_000)
TENFOLD = Size("tenfold", 30_000, 1_000_000, 50_000, 100, 50_000)
# It shows in minutes that every benchmark still works. Its figures mean nothing.
TINY = Size("tiny", 300, 10_000, 500, 4, 300)
SIZES = {size.name: size for size in (TINY, USUAL, TENFOLD)}
