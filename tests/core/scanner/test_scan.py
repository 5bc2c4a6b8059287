from itertools import pairwise

from hypothesis import given, settings
from hypothesis import strategies as st

from core.scanner.scan import Finding, Rule, scan

VALUES = {
    "SECRET//NOFORN": Rule.MARKING,
    "000-12-3456": Rule.SOCIAL_SECURITY_NUMBER,
    "jane@example.org": Rule.EMAIL,
    "202-555-0143": Rule.PHONE,
    "18SUJ2348006470": Rule.COORDINATES,
}
PIECES = [*VALUES, "(C) ", "call ", "grid ", "DoD ID ", "38.8895", "\u200b", "\r\n", "İ", "ﬁ", "①"]


def test_every_rule_can_be_put_in_words():
    assert len({Finding(rule, 0, 1, "x").looks_like for rule in Rule}) == len(Rule)


def test_an_empty_text_has_no_findings():
    assert scan("") == []


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=12).map("".join))
def test_findings_are_ordered_slices_of_the_text(text):
    findings = scan(text)
    assert all(f.value and f.value == text[f.start : f.end] for f in findings)
    assert all(first.end <= second.start for first, second in pairwise(findings))


@settings(derandomize=True, deadline=None)
@given(st.permutations(list(VALUES)), st.data())
def test_wide_and_invisible_characters_hide_nothing(values, data):
    def disguise(value):
        wide = "".join(chr(ord(c) + 0xFEE0) if data.draw(st.booleans()) else c for c in value)
        cut = data.draw(st.integers(1, len(value) - 1))
        return wide[:cut] + "\u200b\u200e" + wide[cut:]

    written = [disguise(value) for value in values]
    findings = scan("😀ﬁ…\ufeff" + "\u200f以及\u200f".join(written))
    assert [f.value for f in findings] == written
    assert [f.rule for f in findings] == [VALUES[value] for value in values]
