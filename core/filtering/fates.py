"""What can become of a candidate."""

from typing import NamedTuple

from core.filtering.entries import Near
from core.filtering.selection import Limit
from core.filtering.stages import Stage, State


class Fate(NamedTuple):
    state: State
    # For one that is kept, these are empty, or say what a person overruled.
    stage: Stage | None = None
    reason: str = ""
    # What it duplicates, or the limit that was full.
    near: Near | None = None
    limit: Limit | None = None


KEPT = Fate(State.KEPT)


def dropped(stage: Stage, reason: str, near: Near | None = None) -> Fate:
    return Fate(State.DROPPED, stage, reason, near)


def waiting(stage: Stage, reason: str) -> Fate:
    return Fate(State.WAITING, stage, reason)
