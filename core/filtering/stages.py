"""The filter's stages and queues. `--help` lists them, so this imports nothing heavy."""

from enum import StrEnum

# A form rule of its own: no threshold lets through what an item could not hold.
OVERSIZED = "oversized"


class Stage(StrEnum):
    FORM = "form"
    DUPLICATES = "duplicates"
    SCANNER = "scanner"
    SCORES = "scores"
    SELECTION = "selection"
    PEOPLE = "people"


BEFORE_SCORES = (Stage.FORM, Stage.DUPLICATES, Stage.SCANNER)


class State(StrEnum):
    KEPT = "kept"
    DROPPED = "dropped"
    # Its stage cannot decide yet.
    WAITING = "waiting"


class Queue(StrEnum):
    """What people can rule on. The first two are random samples."""

    AUDIT = "audit"
    SCORERS = "scorers"
    KEPT = "kept"
    DROPPED = "dropped"
