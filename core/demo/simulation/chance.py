"""The demo's one source of chance."""

from random import Random

SEED = 1


def chance(*about: object) -> Random:
    """Seeded by words and never by ids, so that every database gets the same draws."""
    return Random("|".join(map(str, (SEED, *about))))
