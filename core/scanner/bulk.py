"""Scanning very many texts."""

from collections.abc import Iterator, Sequence

from core.scanner.scan import Finding, scan


def scan_many(texts: Sequence[str]) -> Iterator[tuple[int, list[Finding]]]:
    """The place and the findings of each text that has some, exactly as `scan` gives them."""
    return ((place, found) for place, text in enumerate(texts) if (found := scan(text)))
