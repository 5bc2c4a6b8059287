"""The models that a pool is filtered with."""

from dataclasses import dataclass, field
from typing import Any

from db.tables import Pool


@dataclass(frozen=True)
class Instruments:
    # Their litellm names, by the names that the project knows them by.
    scorers: dict[str, str] = field(default_factory=dict)
    # Only scores given under this template count.
    template_id: int | None = None
    embedder: str | None = None
    # Its litellm name or local name, under which its vectors are stored.
    embeds_as: str | None = None
    # By model, what was given in place of the registry's address, key, limits and parameters.
    overrides: dict[str, dict[str, Any]] = field(default_factory=dict)
    parameters: dict[str, dict[str, Any]] = field(default_factory=dict)

    def scorers_for(self, writer: str) -> tuple[str, ...]:
        """`writer` is a litellm name. One model is the same whichever provider serves it."""
        return tuple(name for name, each in self.scorers.items() if _bare(each) != _bare(writer))


def instruments_of(pool: Pool) -> Instruments:
    return Instruments(**pool.instruments or {})


def _bare(litellm_name: str) -> str:
    """Names that end alike are one model, whichever gateway serves it."""
    return litellm_name.rpartition("/")[2].casefold()
