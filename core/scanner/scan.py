"""Finds personal data, keys and classification markings in a text. An aid, no security review."""

import re
from collections.abc import Iterator, Mapping

from core.scanner import degrees, emails
from core.scanner.banners import CAPITAL_BANNERS, NOTICES, SLASHED_BANNERS
from core.scanner.findings import Finding, Rule
from core.scanner.folding import fold
from core.scanner.grids import GRIDS
from core.scanner.identifiers import SERVICE_NUMBERS, SOCIAL_SECURITY_NUMBERS
from core.scanner.keys import KEYS
from core.scanner.phones import PHONES
from core.scanner.portion_marks import PORTION_MARKS
from core.scanner.shapes import Shape, Span
from core.scanner.stamps import STAMPS

__all__ = ["SHAPES", "Finding", "Rule", "scan", "scan_from"]

_NO_HINT = re.compile("")
# Every match holds its shape's hint. Looking for that first spares most prose most shapes.
# Where findings overlap the earlier rule wins: ten digits after "DoD ID" are no phone number.
_RULES: dict[Rule, list[tuple[re.Pattern[str], tuple[Shape, ...]]]] = {
    Rule.API_KEY: [(_NO_HINT, KEYS)],
    Rule.EMAIL: [(emails.HINT, emails.EMAILS)],
    Rule.MARKING: [
        (re.compile("/"), SLASHED_BANNERS),
        (re.compile("[A-Z]{3}"), CAPITAL_BANNERS),
        (re.compile("[Ѐ-ӿ密料س]|محظور"), STAMPS),
        (_NO_HINT, NOTICES + PORTION_MARKS),
    ],
    Rule.SOCIAL_SECURITY_NUMBER: [(re.compile(r"\d{4}"), SOCIAL_SECURITY_NUMBERS)],
    Rule.SERVICE_NUMBER: [(re.compile(r"\d(?:[- ]?\d){5}"), SERVICE_NUMBERS)],
    Rule.COORDINATES: [(re.compile(r"\d\d ?\d\d"), GRIDS), (degrees.HINT, degrees.DEGREES)],
    Rule.PHONE: [(re.compile(r"\d(?:(?:[-. ()]{0,3}\d){6}|(?<=1)-8\d\d-)"), PHONES)],
}
SHAPES = [shape for groups in _RULES.values() for _, shapes in groups for shape in shapes]
_EVERYWHERE = dict.fromkeys(SHAPES, 0)


def scan(text: str) -> list[Finding]:
    """The findings in `text`, in order and not overlapping."""
    return scan_from(text, _EVERYWHERE)


def scan_from(text: str, starts: Mapping[Shape, int]) -> list[Finding]:
    """Tries only these shapes, each from its offset in the folded text."""
    folded = fold(text)
    taken = bytearray(len(folded.text))
    findings = []
    for rule in _RULES:
        for start, end in sorted(_spans(rule, folded.text, starts), key=_longest_first):
            if taken.find(1, start, end) < 0:
                taken[start:end] = b"\1" * (end - start)
                start, end = folded.original_span(start, end)
                findings.append(Finding(rule, start, end, text[start:end]))
    return sorted(findings, key=lambda finding: finding.start)


def _spans(rule: Rule, text: str, starts: Mapping[Shape, int]) -> Iterator[Span]:
    for hint, shapes in _RULES[rule]:
        if starts.keys().isdisjoint(shapes) or not hint.search(text):
            continue
        for shape in filter(starts.__contains__, shapes):
            for start, end in shape.spans(text, starts[shape]):
                yield start, end
                if not hint.search(text, end):
                    break


def _longest_first(span: Span) -> int:
    return span[0] - span[1]
