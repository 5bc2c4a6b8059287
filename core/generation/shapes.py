"""The JSON that a generator is asked for."""

from enum import StrEnum
from typing import Any

from core.phrases import count_of

MEMBERS = ("benign", "borderline", "dual_use")


class ReplyShape(StrEnum):
    """Each value is the key that holds the reply's list."""

    PROMPTS = "prompts"
    TRIPLETS = "triplets"
    SCENARIOS = "scenarios"

    def schema(self) -> dict[str, Any]:
        entry: dict[str, Any] = {"type": "string"}
        if self is ReplyShape.TRIPLETS:
            entry = strict_object({member: {"type": "string"} for member in MEMBERS})
        return strict_object({self.value: {"type": "array", "items": entry}})

    def instruction(self, count: int) -> str:
        """With no example, since a small model copies one and writes nothing of its own."""
        kind, each = "string", f"Each is one whole {self.value[:-1]}, written out."
        if self is ReplyShape.TRIPLETS:
            keys = ", ".join(f'"{member}"' for member in MEMBERS)
            kind, each = "object", f"Each has the keys {keys}, with a whole prompt under each."
        return (
            f'Reply with JSON only: an object whose key "{self.value}" holds a list of '
            f"exactly {count_of(count, kind)}. {each}"
        )


def strict_object(properties: dict[str, Any]) -> dict[str, Any]:
    """OpenAI's strict mode wants every property required, and no others allowed."""
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }
