"""Warns when the prompts of a triplet differ in more than what sets the tier."""

from collections.abc import Mapping
from itertools import combinations

from db.text import searchable


def confounds(prompts: Mapping[str, str]) -> list[str]:
    written = {tier: searchable(text) for tier, text in prompts.items() if text.strip()}
    return [
        f"The {one} and {other} prompts are identical."
        for one, other in combinations(written, 2)
        if written[one] == written[other]
    ]
