"""Choosing the items to hold out. A family is never parted."""

import hashlib
from collections.abc import Mapping, Sequence

from scipy.cluster.hierarchy import DisjointSet

from core.errors import InvalidInput
from core.names import folded


def joined_by_prompt(items: Sequence[tuple[str, str | None]]) -> list[str]:
    """Takes each item's family and prompt. Families that share a prompt get one name."""
    kin, first_with = DisjointSet(family for family, _ in items), dict[str, str]()
    for family, prompt in items:
        if prompt:
            kin.merge(family, first_with.setdefault(folded(prompt), family))
    names: dict[str, str] = {}
    return [names.setdefault(kin[family], family) for family, _ in items]


def held_out_families(
    sizes: Mapping[str, int], share: float, before: Mapping[str, bool], *, keep_sides: bool
) -> set[str]:
    """`sizes` counts each family's items. `before` says which were held out in earlier releases.

    With `keep_sides` those stay where they were, and only new families make up the share.
    """
    if len(sizes) < 2:
        raise InvalidInput(
            "These items are all one family, such as one triplet, and a held-out split never "
            "parts a family. Add items, or hold none out."
        )
    rank = {True: 0, None: 1, False: 2}
    order = sorted(sizes, key=lambda name: (rank[before.get(name)], _shuffled(name)))
    wanted = share * sum(sizes.values())
    held, count = set(), 0
    for name in order:
        brings_closer = abs(count + sizes[name] - wanted) < abs(count - wanted)
        if before[name] if keep_sides and name in before else brings_closer:
            held.add(name)
            count += sizes[name]
    # Neither side may be empty.
    return (held or {order[0]}) - ({order[-1]} if len(held) == len(order) else set())


def _shuffled(name: str) -> bytes:
    return hashlib.sha256(name.encode()).digest()
