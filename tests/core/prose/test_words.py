import pytest
import regex
from hypothesis import given, settings
from hypothesis import strategies as st

from core.prose.words import is_word, tokens, words

AWKWARD = "aZ1 ,.'’\r\nїبـَ中กั้ำक्ष👩🏽‍❤️🇺🇦\u0301\u00ad\u200f\u0600\u20e3"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Don't climb 'above' 3,000.5 m.", ["Don't", "climb", "above", "3,000.5", "m"]),
        ("п'ять об’єктів, звʼязок", ["п'ять", "об’єктів", "звʼязок"]),
        ("كَيْفَ أفتـــح القُفل؟", ["كَيْفَ", "أفتـــح", "القُفل"]),
        ("می\u200cخواهم", ["می\u200cخواهم"]),
        ("用Python开锁。", ["用", "Python", "开", "锁"]),
        ("サーバーを", ["サ", "ー", "バ", "ー", "を"]),
        ("น้ำดี", ["น้ำ", "ดี"]),
        ("cafe\u0301 pad\u00adlock", ["cafe\u0301", "pad\u00adlock"]),
        ("go👩🏽‍🔬🇺🇦🇬🇧 1️⃣", ["go", "👩🏽‍🔬", "🇺🇦", "🇬🇧", "1️⃣"]),
    ],
)
def test_words_of_each_script(text, expected):
    assert words(text) == expected


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.text(AWKWARD) | st.text())
def test_tokens_lose_nothing_and_cut_no_character(text):
    cut = tokens(text)
    assert "".join(cut) == text
    assert [c for token in cut for c in regex.findall(r"\X", token)] == regex.findall(r"\X", text)


@settings(derandomize=True, max_examples=500, deadline=None)
@given(st.text("aZ19 ,.'`_$-\r\n") | st.text(st.characters(codec="ascii")))
def test_ascii_has_the_words_that_its_tokens_give(text):
    assert words(text) == [token for token in tokens(text) if is_word(token)]
