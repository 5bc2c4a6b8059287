"""Text that both databases can hold, and find."""

import re
import unicodedata

import regex

_SURROGATE = re.compile("[\ud800-\udfff]")

# What people leave out when they type a search. The marks that make the Cyrillic й and ї stay.
_OPTIONAL = regex.compile(
    r"(?<=[\p{Latin}\p{Greek}])\p{Mn}+"
    r"|(?<=е)\u0308"
    r"|(?<=[аеєиіоуюяыэ]|і\u0308)[\u0300\u0301]"
    r"|[\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7\u0610-\u061a\u0640\u064b-\u065f\u0670\u06d6-\u06ed]"
    r"|\p{Default_Ignorable_Code_Point}"
)
_VARIANTS = (
    {"ٱ": "ا", "ى": "ي", "ی": "ي", "ک": "ك", "ة": "ه", "ł": "l", "ı": "i"}
    | dict.fromkeys("’‘ʼ`", "'")
    | dict.fromkeys("“”„«»", '"')
    | {chr(zero + digit): str(digit) for zero in (0x660, 0x6F0) for digit in range(10)}
)
# Several times faster than `str.translate`, which looks up every character.
_VARIANT = re.compile(f"[{''.join(_VARIANTS)}]")


def storable(text: str) -> str:
    """PostgreSQL refuses NUL and UTF-8 has no lone surrogates, so each becomes U+FFFD."""
    if not text.isascii():
        try:
            text.encode()  # Many times faster than searching every text.
        except UnicodeEncodeError:
            text = _SURROGATE.sub("\ufffd", text)
    return text.replace("\0", "\ufffd")


def searchable(text: str) -> str:
    """Equal for texts that differ only in case, width, spacing, accents or vowel marks.

    SQLite ignores case in ASCII alone, so this form is stored. A change needs a migration.
    """
    if not text.isascii():
        bare = _OPTIONAL.sub("", unicodedata.normalize("NFKD", storable(text)).casefold())
        text = _VARIANT.sub(lambda found: _VARIANTS[found[0]], unicodedata.normalize("NFC", bare))
    return " ".join(text.lower().replace("`", "'").replace("\0", "\ufffd").split())
