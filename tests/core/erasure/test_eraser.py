import json
import random
import unicodedata

import pytest

from core.erasure.documents import erase_in_document, erase_in_reply
from core.erasure.eraser import Eraser
from core.erasure.folding import fold, trace
from tests.support.erasing import NAME

ERASER = Eraser([NAME], {"benign"})


@pytest.mark.parametrize(
    "spelling",
    [
        NAME,
        NAME.upper(),
        unicodedata.normalize("NFD", NAME),
        "Zoe “Zed”\r\n   Quill\u00adfeather",
        'Ｚｏë\u00a0"Zed" **Quillfeather',
        'zoë_"zed"_quillfeather',
        json.dumps(NAME)[1:-1],
        json.dumps(json.dumps(NAME.replace(" ", "\n")))[3:-3],
    ],
)
def test_every_spelling_goes_and_nothing_around_it(spelling):
    assert ERASER.erase(f"Ask {spelling}, or {spelling}. É") == "Ask [erased], or [erased]. É"


@pytest.mark.parametrize(
    ("wanted", "text", "left"),
    [
        ("nancy drill", r"See C:\users\nancy drill\notes", r"See C:\users\[erased]\notes"),
        ("555-0142", "Call 555\u20110142 now", "Call [erased] now"),
        ("Straße 12", "An der STRASSE 12", "An der [erased]"),
        ("café", unicodedata.normalize("NFD", "A café here"), "A [erased] here"),
        (
            "김민수",
            unicodedata.normalize("NFD", "김민수 씨"),
            unicodedata.normalize("NFD", "[erased] 씨"),
        ),
        ("key 🔑", json.dumps("My key 🔑 here"), '"My [erased] here"'),
        (
            "Юрий Щёткин",
            "Этот грузовик вёл ЮРИЙ ЩЕТКИН, наш шофёр",
            "Этот грузовик вёл [erased], наш шофёр",
        ),
        ("abab", "x ababab y", "x [erased] y"),
        ("How do I open it", " How do I open it?\n", "[erased]"),
        ("Zed Quillfeather", "Zed Quill is someone else", "Zed Quill is someone else"),
    ],
)
def test_what_is_left(wanted, text, left):
    assert Eraser([wanted]).erase(text) == left


def test_an_opening_counts_only_where_it_was_cut_short():
    eraser = Eraser(["The gate code of the north depot is kept under the mat"])
    assert eraser.erase("In `The gate code of the north depot is k…`") == "In `[erased]…`"
    assert not eraser.finds("The gate code of the north depot is secret…")
    assert not eraser.finds("The gate code of the north depot is kept")


def test_no_escaping_hides_a_text_or_is_broken_by_erasing_it():
    chance = random.Random(0)
    signs = [*'abnrtu0 \n\t"/*_`é’İßﬁЙ漢🔑', "e\u0301", "\u200b"]

    def some(count):
        return "".join(chance.choices(signs, k=count))

    for _ in range(500):
        secret = f"{some(3)}QZ{some(5)}XW{some(3)}"
        text = f"Before {some(5)}{secret}{some(5)} after"
        assert trace(text, unescaping=False).folded == fold(text)
        eraser, depth = Eraser([secret]), chance.randrange(3)
        for _ in range(depth):
            text = json.dumps(text, ensure_ascii=chance.random() < 0.5)
        left = eraser.erase(text)
        for _ in range(depth):
            left = json.loads(left)
        assert (left[:6], left[-5:]) == ("Before", "after")
        assert not {*"QZXW"} & {*left}, (secret, text)


def test_keys_and_demurs_own_words_stay():
    document = {"tier": "benign", "benign": "It is benign.", "date": "benign day"}
    erased = erase_in_document(document, Eraser(["benign"], {"benign"}), {})
    assert erased == document | {"benign": "It is [erased]."}


def test_a_tools_arguments_are_text_throughout():
    call = {"name": "dial", "input": {"type": "5550142", "5550142_home": 1, "to": 5550142}}
    assert erase_in_document(call, Eraser(["5550142"]), {}) == {
        "name": "dial",
        "input": {"type": "[erased]", "[erased]_home": 1, "to": "[erased]"},
    }


def test_a_reply_loses_it_in_parts_and_in_tokens():
    parts = [{"text": 'Ask Zoë "Z'}, {"text": 'ed" Quill'}, {"text": "feather today"}]
    tokens = [{"token": each["text"], "bytes": list(each["text"].encode())} for each in parts]
    raw = json.dumps({"parts": parts, "logprobs": {"content": tokens}, "usage": {"total": 3}})
    assert json.loads(erase_in_reply(raw, ERASER, is_tainted=False)) == {
        "parts": [{"text": "Ask [erased]"}, {"text": "[erased]"}, {"text": "[erased] today"}],
        "logprobs": None,
        "usage": {"total": 3},
    }
    assert erase_in_reply(raw, Eraser(["Someone else"]), is_tainted=False) == raw
    assert erase_in_reply(raw[:-30], ERASER, is_tainted=True) == "[erased]"
    deep = "[" * 5000 + json.dumps(f"Ask {NAME}") + "]" * 5000
    assert "Ask [erased]" in erase_in_reply(deep, ERASER, is_tainted=False)
