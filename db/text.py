"""Text that both databases can hold."""

import re

_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


def storable(text: str) -> str:
    """PostgreSQL refuses NUL and UTF-8 has no lone surrogates, so each becomes U+FFFD."""
    return _UNSTORABLE.sub("\ufffd", text)
