"""`scan_many` must give exactly what `scan` gives."""

import random
import re
import sys

import pyarrow as pa
import pyarrow.compute as pc
import pytest

from benchmarks.made_up.response_texts import response_texts
from core.scanner import alphabet, bulk
from core.scanner.bulk import scan_many
from core.scanner.folding import fold
from core.scanner.prefilter import Prefilter
from core.scanner.scan import SHAPES, scan
from core.scanner.shapes import Shape
from tests.core.scanner import test_keys, test_markings, test_numbers

EXAMPLES = [
    *test_keys.KEYS,
    *(frame.format(test_keys.body(24)) for frame in test_keys.NAMED),
    f"{test_keys.key_line('BEGIN')}\n{test_keys.body(64)}\n{test_keys.key_line('END')}",
    *test_keys.ORDINARY,
    *test_markings.ANYWHERE,
    *(text for text, _ in test_markings.PLACED),
    *test_markings.ORDINARY,
    *(re.sub("[«»]", "", each) for samples in test_numbers.SAMPLES.values() for each in samples),
    *test_numbers.ORDINARY,
]
PROSE = ["", "", "Tea is at four.", "call", "grid", "2024", "Это не секрет", "请检查设备", "الخطة"]
GAPS = ["", " ", " ", " ", "\n", "\r\n", ". ", ": ", "—", "\u200b", "\0"]
ODD = "\0\ud800\udfff\ud83d\ude00\u200b\u00ad\ufe0f\ufeff\x85\x1c\t\n\xfe\xff\U0010ffff😀²①ﬁß—-. 0"
# What folding or a case-blind pattern takes for a plain character, and what only looks like one.
ALIKE = {"S": "ſЅ𝐒", "s": "ſѕ", "K": "\u212aК", "k": "\u212a", "I": "İıІ", "i": "İı", "E": "Е"}
ALIKE |= {"-": "—–−‑", " ": "\xa0\u3000\t", "/": "⁄∕", "\n": "\r\u2028", ".": "٫。", ",": "،、"}
ALIKE |= {str(digit): chr(0x660 + digit) + chr(0x1D7CE + digit) for digit in range(10)}


def disguised(text, chance):
    def changed(char):
        wide = chr(ord(char) + 0xFEE0) if "!" <= char <= "~" else char
        alike, odd = chance.choice(ALIKE.get(char, wide)), chance.choice(ODD)
        return chance.choice([wide, alike, alike, char.swapcase(), char + odd, odd, char * 2, ""])

    share = chance.choice([0, 0.03, 0.1, 0.3])
    return "".join(changed(char) if chance.random() < share else char for char in text)


def mixed_texts(seed):
    """Every example among prose, disguised or not, and half of them followed by another."""
    chance = random.Random(seed)
    for example in EXAMPLES:
        other = chance.choice(chance.choice([PROSE, EXAMPLES]))
        parts = [chance.choice(PROSE), chance.choice(GAPS), example, chance.choice(GAPS), other]
        yield disguised("".join(parts), chance)


def one_by_one(texts):
    return [(place, found) for place, text in enumerate(texts) if (found := scan(text))]


@pytest.fixture(autouse=True)
def _every_batch_is_prefiltered(monkeypatch):
    monkeypatch.setattr(bulk, "_SMALLEST_BATCH", 0)


@pytest.mark.parametrize("seed", range(4))
def test_examples_in_disguise_give_the_same_findings(seed):
    texts = [*EXAMPLES, *mixed_texts(seed), *mixed_texts(-seed - 10)]
    expected = one_by_one(texts)
    assert len(texts) / 3 < len(expected) < len(texts)
    assert list(scan_many(texts)) == expected


def test_no_shape_matches_before_its_offset():
    """This covers the matches that a check rejects or another rule hides, too."""
    texts = [*EXAMPLES, *mixed_texts(5)]
    starts = Prefilter([[shape] for shape in SHAPES]).starts(texts)
    for place, text in enumerate(texts):
        folded = fold(text).text
        for shape in SHAPES:
            if match := shape.pattern.search(folded):
                assert starts[place][shape] <= match.start()


def test_most_responses_are_ruled_out():
    texts = list(response_texts(300, seed=1))
    assert list(scan_many(texts)) == one_by_one(texts) != []
    assert len(bulk._prefilter().starts(texts)) < len(texts) / 5


@pytest.mark.parametrize("texts", [[], [""], ["\u200b", ""], ["\ud800"], ["202-555", "-0143"]])
def test_nothing_is_found_in_nothing_or_across_texts(texts):
    assert list(scan_many(texts)) == []


def test_places_hold_across_batches(monkeypatch):
    monkeypatch.setattr(bulk, "_LARGEST_BATCH", 3_000)
    monkeypatch.setattr(alphabet, "_CHARACTERS_AT_ONCE", 7)
    assert list(scan_many(EXAMPLES)) == one_by_one(EXAMPLES)


def test_characters_from_all_of_unicode_hide_nothing():
    chance = random.Random(1)
    texts = [
        chr(chance.randrange(top)) + example + chr(chance.randrange(top))
        for example in EXAMPLES
        for top in (0x800, 0x3400, sys.maxunicode)
    ]
    assert list(scan_many(texts)) == one_by_one(texts)


def test_nothing_is_lost_when_characters_must_share_bytes(monkeypatch):
    monkeypatch.setattr(alphabet, "_BYTES", range(60))
    assert list(scan_many(EXAMPLES)) == one_by_one(EXAMPLES)


def test_nothing_is_lost_when_re2_refuses_a_pattern(monkeypatch):
    def refuse(*_):
        raise pa.ArrowInvalid("pattern too large")

    monkeypatch.setattr(pc, "match_substring_regex", refuse)
    monkeypatch.setattr(pc, "find_substring_regex", refuse)
    assert list(scan_many(EXAMPLES)) == one_by_one(EXAMPLES)


def random_pattern(chance, depth):
    if not depth:
        return chance.choice(["a", "B", "é", "k", r"\d", r"\W", "[^a]", "[a-é]", ".", r"\n", "-"])
    first, second = (random_pattern(chance, chance.randrange(depth)) for _ in range(2))
    char = random_pattern(chance, 0)
    return chance.choice(
        [
            *[first + second] * 4,
            f"(?:{first}|{second})",
            f"(?i:{first})",
            f"(?>{first})",
            f"(?:{first}){chance.choice(['?', '*', '+?', '{2}', '{0,5}', '{1,2}+'])}",
            chance.choice(["^", r"\b", r"\A", f"(?<!{char})", f"(?<={char})", f"(?={char})"])
            + first,
            first + chance.choice(["$", r"\Z", f"(?!{second})", f"(?={second})", f"(?<={char})"]),
        ]
    )


def test_the_outline_of_any_pattern_matches_wherever_the_pattern_does():
    """So a shape can be added or changed without a thought for the prefilter."""
    chance = random.Random(1)
    patterns = [random_pattern(chance, 5) for _ in range(400)]
    shapes = [Shape(each) for each in [*patterns, r"([aB])-\1", r"(a)(?i:\1)", "(a)?(?(1)B|é)"]]
    texts = ["".join(chance.choices("aAbBéÉkK1 \n-", k=chance.randrange(7))) for _ in range(300)]
    groups = [shapes[first : first + 4] for first in range(0, len(shapes), 4)]
    starts = Prefilter(groups).starts(texts)
    for place, text in enumerate(texts):
        for shape in shapes:
            if match := shape.pattern.search(text):
                assert starts[place][shape] <= match.start(), (shape.pattern, text)
