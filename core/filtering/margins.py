"""The candidates on either side of a threshold."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, partial
from heapq import nsmallest

from core.errors import InvalidInput
from core.filtering.entries import Near, PoolEntry
from core.filtering.funnel import Funnel
from core.filtering.sieve import failed_score
from core.filtering.stages import BEFORE_SCORES, Stage, State
from core.filtering.thresholds import LINES, LOOSEST
from core.phrases import excerpt

QUOTAS = "quotas"
MARGINS = (*LINES, QUOTAS)


@dataclass(frozen=True)
class Borderline:
    entry: PoolEntry
    # Its words, similarity or mean score. For the quotas, its place in the order of choice.
    value: float
    near: Near | None = None


@dataclass(frozen=True)
class Margin:
    """The nearest to the line come first. One that passes here may still fall at another."""

    passing: list[Borderline]
    failing: list[Borderline]


def check_line(called: str) -> str:
    line = called.strip().lower().replace("-", "_")
    if line in ("quota", "total"):
        return QUOTAS
    if line not in MARGINS:
        known = ", ".join(MARGINS).replace("_", "-")
        raise InvalidInput(f"There is no threshold `{excerpt(called)}`. Use one of {known}.")
    return line


def either_side(funnel: Funnel, line: str, most: int = 5) -> Margin:
    if line == QUOTAS:
        return _at_the_quotas(funnel, most)
    at, is_floor = getattr(funnel.stock.thresholds, line), LINES[line].is_floor
    sides: dict[bool, list[Borderline]] = {True: [], False: []}
    for each in _measured(funnel, line):
        # A length may be at its limit. A similarity there is a duplicate.
        passes = each.value >= at if is_floor else each.value < at + (line == "max_words")
        sides[passes].append(each)
    passing, failing = (
        nsmallest(most, sides[side], key=lambda each: (abs(each.value - at), each.entry.public_id))
        for side in (True, False)
    )
    return Margin(passing, failing)


def _measured(funnel: Funnel, line: str) -> Iterator[Borderline]:
    """Those that this line can decide about, since no earlier stage or other score drops them."""
    others = replace(funnel.stock.thresholds, **{line: getattr(LOOSEST, line)})
    fails_another = cache(partial(failed_score, thresholds=others))
    for entry in funnel.stock.entries:
        if (found := entry.findings) is None or found.form_rule:
            continue
        if line in ("min_words", "max_words"):
            yield Borderline(entry, found.fewest_words if line == "min_words" else found.most_words)
            continue
        stage = funnel.fates[entry.id].stage
        if line in ("wording", "meaning"):
            if stage is not Stage.FORM and (near := funnel.sieve.nearest(entry, line)):
                yield Borderline(entry, near.similarity, near)
        elif entry.mean and stage not in BEFORE_SCORES and not fails_another(entry.mean):
            yield Borderline(entry, getattr(entry.mean, line))


def _at_the_quotas(funnel: Funnel, most: int) -> Margin:
    """The first that found no room, and the last that did, in the categories that are full."""
    placed = [Borderline(entry, place) for place, entry in enumerate(funnel.ranked, 1)]
    fates, sources = funnel.fates, funnel.stock.sources
    failing = [each for each in placed if fates[each.entry.id].limit][:most]
    full = {sources[each.entry.origin].category for each in failing}
    passing = [
        each
        for each in reversed(placed)
        if fates[each.entry.id].state is not State.DROPPED
        and sources[each.entry.origin].category in full
    ]
    return Margin(passing[:most], failing)
