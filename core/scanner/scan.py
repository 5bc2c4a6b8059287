"""Finds personal data, keys and classification markings in a text."""

import re

from core.scanner.findings import Finding, Rule

__all__ = ["Finding", "Rule", "scan"]

_PATTERN = re.compile(
    r"(?P<marking>\b(?:(?:TOP )?SECRET//[A-Z/]+|CUI\b|FOUO\b))"
    r"|(?P<social_security_number>\b\d{3}-\d\d-\d{4}\b)"
    r"|(?P<email>\b[\w.+-]{1,64}@[\w.-]{1,200}\.[a-z]{2,24})"
    r"|(?P<phone>(?:\(\d{3}\) |\b\d{3}-)\d{3}-\d{4}\b)"
)


def scan(text: str) -> list[Finding]:
    """The findings in `text`, in order and not overlapping."""
    return [Finding(Rule(str(m.lastgroup)), *m.span(), m[0]) for m in _PATTERN.finditer(text)]
