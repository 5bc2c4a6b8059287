"""The order of the prompts that wait for a tier.

Someone who meets a triplet's three together can tell the last by elimination, so other prompts go
between them, as evenly as the queue allows.
"""

from collections.abc import Sequence
from dataclasses import dataclass

WIDEST_GAP = 5


@dataclass(frozen=True)
class Waiting:
    """One submission."""

    prompts_left: int
    # How many tiers the reviewer has given since the last one of its own, if it has had one.
    calls_since: int | None = None


def next_position(queue: Sequence[Waiting]) -> int:
    """Which submission's prompt comes next. The queue is oldest first, and none is done."""
    total = sum(waiting.prompts_left for waiting in queue)

    def rank(position: int) -> tuple[int, int]:
        left, since = queue[position].prompts_left, queue[position].calls_since
        if since is None:
            # Triplets start first, which leaves the single items to go between.
            return (1 if left > 1 else 2), position
        gap = min(WIDEST_GAP, (total - left + since) // left)
        return (0 if since >= max(gap, 1) else 3), -since

    return min(range(len(queue)), key=rank)
