"""Compare names as people type them."""

import unicodedata


def loose(name: str) -> str:
    """Letters and digits only, in one case: `Dual-use`, ` dual use ` and `dual_use` are equal."""
    folded = unicodedata.normalize("NFKC", name).casefold()
    return "".join(char for char in folded if unicodedata.category(char)[0] in "LNM")
