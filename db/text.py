"""Text that both databases can hold."""

import re

_SURROGATE = re.compile("[\ud800-\udfff]")


def storable(text: str) -> str:
    """PostgreSQL refuses NUL and UTF-8 has no lone surrogates, so each becomes U+FFFD."""
    if not text.isascii():
        try:
            text.encode()  # Many times faster than searching every text.
        except UnicodeEncodeError:
            text = _SURROGATE.sub("\ufffd", text)
    return text.replace("\0", "\ufffd")
