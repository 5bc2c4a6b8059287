"""Signs that a rate rests on less than its count of labels suggests."""

from collections.abc import Sequence

from core.phrases import count_of
from core.stats.corrected_fit import Floats
from core.stats.estimate import Estimate, Undefined

# Of the rows, for one label to stand for.
_HEAVY_SHARE = 0.05
# Times the lightest label's weight. Below it, the sample is small and not lopsided.
_HEAVY_RATIO = 2
# Between a whole's corrected rate and the mean of its parts'.
_MOST_GAP = 0.02


def heavy_labels(weights: Floats, rows: int) -> tuple[int, int]:
    """How many labels each stand for a large share of the rows, and for how many rows in all."""
    if not len(weights):
        return 0, 0
    heavy = weights[weights > max(_HEAVY_SHARE * rows, _HEAVY_RATIO * weights.min())]
    return len(heavy), round(heavy.sum())


def heavy_note(found: Sequence[tuple[str, int, float]]) -> list[str]:
    """`found` has each group's name, its heavy labels, and the share that they stand for."""
    heavy = [f"{count_of(n, 'label')} for {share:.0%} of {name}" for name, n, share in found if n]
    if not heavy:
        return []
    more = f", and so in {len(heavy) - 3} more" if len(heavy) > 3 else ""
    return [
        f"A few labels stand for a large share: {', '.join(heavy[:3])}{more}. The human-only and "
        "corrected rates there are rough. Label more where labels are scarce."
    ]


def gap_note(
    name: str, whole: Estimate | Undefined, parts: Sequence[tuple[int, Estimate | Undefined]]
) -> list[str]:
    """`parts` are sizes and corrected rates. Each is fitted apart, so they need not add up."""
    known = [(size, rate.value) for size, rate in parts if isinstance(rate, Estimate)]
    rows = sum(size for size, _ in parts)
    if isinstance(whole, Undefined) or not known or sum(size for size, _ in known) < rows:
        return []
    mean = sum(size * value for size, value in known) / rows
    if abs(mean - whole.value) <= _MOST_GAP:
        return []
    return [
        f"The corrected rate of {name} is {whole.value:.1%}, but its parts average {mean:.1%}. "
        "The labels are too few, or too unevenly spread, for the two to agree. Both are too rough "
        "to quote without an interval."
    ]
