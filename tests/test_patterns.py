import re
from pathlib import Path

ROOT = Path(__file__).parent.parent
POSSESSIVE_GROUP = re.compile(r"(?<!\\)\)(?:[*+?]|\{[\d,]+\})\+")


def test_no_pattern_for_re_repeats_a_group_possessively():
    """Python 3.11.2, which Debian 12 has, matches those wrongly. An atomic group does the same."""
    sources = {path: path.read_text("utf-8") for path in ROOT.glob("[cdep]*/**/*.py")}
    for_re = {path: text for path, text in sources.items() if "\nimport re\n" in text}

    assert for_re
    assert [path for path, text in for_re.items() if POSSESSIVE_GROUP.search(text)] == []
