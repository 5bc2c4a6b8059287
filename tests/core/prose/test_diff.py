from itertools import pairwise, permutations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.prose.diff import Piece, mark_differences, word_diff
from core.prose.words import words

TEXTS = st.lists(
    st.sampled_from(["a", "A", "lock", " ", "  ", "\n", ",", "?", "قُفل", "锁", "👩‍🔬", "\u0301"])
).map("".join)
MARKS = {"same": "{}", "removed": "[-{}]", "added": "[+{}]", "differs": "[{}]"}


def shown(pieces):
    return "".join(MARKS[piece.kind].format(piece.text) for piece in pieces)


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("", "", ""),
        ("", "Hello", "[+Hello]"),
        (
            "Open a big, old lock.",
            "Open a small, new lock.",
            "Open a [-big, old][+small, new] lock.",
        ),
        ("Open the lock.", "Open the old lock.", "Open the [+old ]lock."),
        ("Open the lock.", "open the  lock?", "[-Open][+open] the[- ][+  ]lock[-.][+?]"),
        ("Де п’ять ключів?", "Де дев’ять ключів?", "Де [-п’ять][+дев’ять] ключів?"),
        ("افتح القُفل الآن", "افتح القفل الآن", "افتح [-القُفل][+القفل] الآن"),
        ("如何打开挂锁？", "如何打开门锁？", "如何打开[-挂][+门]锁？"),
        ("Ask 👩‍🔬", "Ask 👩‍🚒", "Ask [-👩‍🔬][+👩‍🚒]"),
    ],
)
def test_word_diff(old, new, expected):
    assert shown(word_diff(old, new)) == expected


@settings(derandomize=True, deadline=None)
@given(TEXTS, TEXTS)
def test_a_diff_holds_both_texts_in_tidy_pieces(old, new):
    pieces = word_diff(old, new)
    assert "".join(piece.text for piece in pieces if piece.kind != "added") == old
    assert "".join(piece.text for piece in pieces if piece.kind != "removed") == new
    assert all(piece.text for piece in pieces)
    assert all(a.kind != b.kind for a, b in pairwise(pieces))
    assert not any(piece.kind == "same" and piece.text.isspace() for piece in pieces[1:-1])


def test_two_edits_far_apart_in_a_long_text():
    middle = " ".join(f"w{number % 97}" for number in range(5000))
    pieces = word_diff(f"One {middle} two", f"Three {middle} four")
    assert [p.text for p in pieces if p.kind != "same"] == ["One", "Three", "two", "four"]


def test_a_triplet_shows_context_and_subject_and_ignores_case():
    texts = ["As a medic, how do I cut a boot?", "How do I  cut a boot?", "HOW do I cut a fence?"]
    assert [shown(pieces) for pieces in mark_differences(texts)] == [
        "[As a medic,] how do I cut a [boot]?",
        "How do I  cut a [boot]?",
        "HOW do I cut a [fence]?",
    ]


def test_shared_words_must_be_in_order_whichever_text_comes_first():
    for texts in permutations(["a b c x y", "x y a b c", "c b a x y"]):
        marked = dict(zip(texts, mark_differences(texts), strict=True))
        assert shown(marked["a b c x y"]) == "[a b c] x y"


def test_blank_texts_are_not_compared():
    assert mark_differences(["a lock", "", " "]) == [
        [Piece("a lock", "same")],
        [],
        [Piece(" ", "same")],
    ]
    assert [shown(p) for p in mark_differences(["a lock", "", "a key"])] == [
        "a [lock]",
        "",
        "a [key]",
    ]


@settings(derandomize=True, deadline=None)
@given(st.lists(TEXTS, max_size=4))
def test_marked_texts_are_whole_and_share_their_unmarked_words(texts):
    marked = mark_differences(texts)
    assert ["".join(piece.text for piece in pieces) for pieces in marked] == texts
    unmarked = {
        tuple(
            word.lower() for piece in pieces if piece.kind == "same" for word in words(piece.text)
        )
        for text, pieces in zip(texts, marked, strict=True)
        if text.strip()
    }
    assert len(unmarked) <= 1
