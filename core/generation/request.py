"""What a lead asks a generation to be."""

from dataclasses import dataclass, field
from typing import Any

from core.runs.request import ItemChoice
from db.enums import Strategy

DEFAULT_VARIANTS = 3
MAX_VARIANTS = 100
# In one pool, which the filter holds in memory.
MAX_CANDIDATES = 200_000


@dataclass(frozen=True)
class GenerationRequest:
    """What is left out takes its default, or on a resume, its earlier value."""

    # Each is a registered model's name, or else a litellm name.
    models: tuple[str, ...] = ()
    from_taxonomy: bool = False
    # For each seed, or from the taxonomy, for each item that is missing.
    variants: int | None = None
    strategies: tuple[Strategy, ...] = ()
    # Which seeds, or which gaps.
    items: ItemChoice = field(default_factory=ItemChoice)
    pool: str | None = None
    name: str | None = None
    cap: float | None = None
    # As for a run.
    overrides: dict[str, Any] = field(default_factory=dict)
    parameters: dict[str, Any] = field(default_factory=dict)
    form_id: str | None = None

    @property
    def pool_name(self) -> str:
        if self.pool is not None:
            return self.pool
        return "from the taxonomy" if self.from_taxonomy else "from gold"
