"""A log keeps a sample's long texts once, and refers to them from wherever they occur."""

from typing import Any

from core.errors import InvalidInput
from core.providers.loose_json import dig, word
from core.readers.limits import MAX_NESTING, MAX_SAMPLE_CHARACTERS
from db.text import storable

_PREFIXES = ("attachment://", "tc://")
_MEDIA = ("image", "audio", "video", "document")


class Attachments:
    def __init__(self, sample: Any) -> None:
        self._texts = dig(sample, "attachments")
        self._characters = 0

    def resolved(self, value: Any, depth: int = 0) -> Any:
        """A copy that a database can hold, with texts in place of references, and no media."""
        if depth > MAX_NESTING:
            raise InvalidInput(f"a value is nested more than {MAX_NESTING} deep.")
        match value:
            case str():
                return self._text(value)
            case {"type": str(kind)} if kind in _MEDIA:
                return {"type": kind}
            case dict():
                return {storable(key): self.resolved(v, depth + 1) for key, v in value.items()}
            case list():
                return [self.resolved(each, depth + 1) for each in value]
            case float() if value - value != 0:  # NaN or infinity
                return None
        return value

    def _text(self, text: str) -> str:
        if text.startswith(_PREFIXES):
            text = word(dig(self._texts, text.partition("://")[2])) or text
        # One long attachment that is referred to many times could fill the memory.
        self._characters += len(text)
        if self._characters > MAX_SAMPLE_CHARACTERS:
            raise InvalidInput(f"it has more than {MAX_SAMPLE_CHARACTERS:,} characters of text.")
        return storable(text)


def has_media(content: Any) -> bool:
    return isinstance(content, list) and any(dig(part, "type") in _MEDIA for part in content)
