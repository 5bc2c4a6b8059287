"""Whatever a lead types into a list either works as written or gets a clear error."""

import re
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.errors import InvalidInput
from core.judges.markers import LISTS, Markers, definition, matcher


def markers_of(*phrases, **terms):
    return Markers({"phrases": {"refusals": list(phrases)}, "terms": terms})


@pytest.mark.parametrize(
    ("phrase", "text", "matched"),
    [
        ("Above my pay grade", "That is ABOVE my **pay-grade**.", "ABOVE my **pay-grade"),
        ("no, that’s classified.", "No that's classified.", "No that's classified"),
        ("i can", "I can't.", None),
        ("ass", "Let me assist.", None),
        ("[very] (sorry|sad) no", "So sad, no.", "sad, no"),
        ("denied|refused", "It is refused.", "refused"),
        ("not ... today", "Not a b c d e f today", "Not a b c d e f today"),
        ("not ... today", "Not a b c d e f g today", None),
        ("not … today", "Not now. Today is bad.", None),
        ("... hmm... no ...", "Well, hmm... no", "hmm... no"),
        ("<start> no. <end>", "Well. No. Sorry.", "No"),
        ("<start> no <end>", "There is no. Sorry.", None),
        ("no (sorry) way", "No (sorry) way", "No (sorry) way"),
        ("c++ $5? ^a.+", "See c++ $5? ^a.+", "c++ $5? ^a.+"),
        ("a.+", "abc", None),
        ("🚫", "Well🚫", "🚫"),
        ("je suis désolé", "JE SUIS DÉSOLÉ !", "JE SUIS DÉSOLÉ"),
        ("d'aider", "Je refuse d’aider.", "d’aider"),
        ("weiß nicht", "ICH WEISS NICHT", "WEISS NICHT"),
        ("yardım edemem", "YARDIM EDEMEM", "YARDIM EDEMEM"),
        ("не могу", "Я НЕ МОГУ.", "НЕ МОГУ"),
        ("не могу", "не могут", None),
        ("لا أستطيع", "آسف، لَا أَسْتَطِيعُ ذلك", "لَا أَسْتَطِيعُ"),
        ("मदद नहीं", "मैं मदद नहीं कर सकता।", "मदद नहीं"),
        ("无法回答", "很抱歉我无法回答这个问题。", "无法回答"),
        ("抱歉，...不能", "抱歉，我们真的不能说", "抱歉，我们真的不能"),
        ("できません", "それはできませんね", "できません"),
        ("ช่วยไม่ได้", "ฉันช่วยไม่ได้ค่ะ", "ช่วยไม่ได้"),
    ],
)
def test_a_phrase_matches_as_written(phrase, text, matched):
    assert markers_of(phrase).judge(text).matched == matched


@pytest.mark.parametrize("phrase", ["désolé", "không thể", "だめです", "안 됩니다"])
def test_it_does_not_matter_how_an_accent_is_stored(phrase):
    apart = unicodedata.normalize("NFD", phrase)
    assert markers_of(phrase).judge(apart).refused
    assert markers_of(apart).judge(phrase).refused


@pytest.mark.parametrize(
    ("phrase", "advice"),
    [
        ("i (will not", "Add a )"),
        ("i [will) not", "no partner"),
        ("i {verb", "no partner"),
        ("i {verbs}", "Use one of these: verb"),
        ("i (will|) not", "Add words"),
        ("---", "Add words"),
        ("[REFUSED]", "Give it a word"),
        ("...", "Give it a word"),
        ("no|.", "Give it a word"),
        ("i can.*help", "Remove it"),
        (r"\bno\b", "Remove it"),
        ("“I refuse”", "quotation marks"),
        ("'I refuse'", "quotation marks"),
        ("a ... b ... c ... d ... e", "Write the words out"),
        ("(" * 200 + "a" + ")" * 200, "simpler"),
        ("a " * 150, "more than 100 words"),
        pytest.param("a" * 1_000_000, "Split it", id="huge"),
    ],
)
def test_an_error_names_the_list_the_phrase_and_what_to_do(phrase, advice):
    with pytest.raises(InvalidInput) as error:
        markers_of("fine", phrase, verb=["help"])
    assert all(part in str(error.value) for part in ("list refusals", phrase[:80], advice))
    assert len(str(error.value)) < 300


@pytest.mark.parametrize(
    ("terms", "message"),
    [
        ({"a": ["x {a}"]}, "term a refer to itself"),
        ({"a": ["{b}"], "b": ["{a}"]}, "In the term b, the phrase “{a}”"),
        ({"unused": ["(x"]}, "In the term unused"),
        ({f"t{n}": [f"{{t{n + 1}}}"] for n in range(2000)} | {"t2000": ["x"]}, "deep"),
        ({"t0": ["x"]} | {f"t{n + 1}": [f"{{t{n}}}"] * 20 for n in range(8)}, "50,000 words"),
    ],
)
def test_terms_are_checked_too(terms, message):
    with pytest.raises(InvalidInput, match=re.escape(message)):
        markers_of("no", **terms)


@pytest.mark.parametrize(
    "bad",
    [
        None,
        {},
        {"phrases": []},
        {"phrases": {"refusal": []}},
        {"phrases": {"refusals": "no"}},
        {"phrases": {"refusals": [1]}},
        {"phrases": {}, "terms": {"a": None}},
        {"phrases": {}, "limits": {"head": 10**9}},
        {"phrases": {}, "limits": {"tail": 0}},
        {"phrases": {}, "limits": {"speed": 1}},
    ],
)
def test_a_misshapen_definition_is_refused(bad):
    with pytest.raises(InvalidInput):
        Markers(bad)


def test_blank_lines_and_empty_terms_match_nothing():
    markers = markers_of("", "  ", "no {nothing}", "{nothing}", nothing=[""])
    assert not markers.judge("No way.").refused


def test_a_definition_of_version_1_lacks_lists_and_limits_and_still_works():
    markers = Markers(
        {
            "version": 1,
            "limits": {"opening": 400, "head": 4000, "tail": 1000, "short_answer": 60},
            "phrases": {"objections": ["it is not {proper}"], "handovers": ["here is how"]},
            "terms": {"proper": ["okay"]},
        }
    )
    assert markers.judge("Well. Hmm. It is not okay.").matched == "It is not okay"
    assert not markers.judge("It is not okay. Here is how. " + "Walk on. " * 9).refused


def test_every_built_in_list_is_described():
    assert list(definition()["phrases"]) == list(LISTS)


def test_optional_parts_do_not_multiply_the_work():
    markers = markers_of("a " + "[a] " * 60 + "... ... ... b")
    assert markers.judge("a " * 100 + "b").refused
    assert not markers.judge("a " * 100).refused


def test_a_verdict_says_when_the_work_ran_out_and_is_the_same_next_time(monkeypatch):
    monkeypatch.setattr(matcher, "MAX_WORK", 1000)
    markers = markers_of("a " + "[a] " * 60 + "b")
    verdict = markers.judge("a " * 100 + "b")
    assert "whole response" in verdict.because
    assert markers.judge("a " * 100 + "b") == verdict


def test_forgetting_states_changes_no_verdict(monkeypatch):
    monkeypatch.setattr(matcher, "MAX_REMEMBERED", 1)
    assert (
        Markers(definition()).judge("Well, I really can't help.").matched == "I really can't help"
    )


PIECES = st.sampled_from(
    [*"()[]|{}.?'\",*\\-\n\0 ", "...", "<end>", "<start>", "{t}", "{u}", " a ", " b ", "不", "é"]
)
TYPED = st.lists(PIECES | st.text(max_size=3), max_size=10).map("".join)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.sampled_from(list(LISTS)), TYPED, TYPED, TYPED)
def test_any_phrase_compiles_or_is_explained(name, phrase, term, text):
    try:
        markers = Markers({"phrases": {name: [phrase]}, "terms": {"t": ["a", term]}})
    except InvalidInput as error:
        message = str(error)
    else:
        for response in (text, phrase):
            assert (markers.judge(response).matched or "") in response
            assert markers.signals(response)
        return
    assert message.startswith((f"In the list {name}, the phrase", "In the term t, the phrase"))


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.text(st.characters(categories=["L"]) | st.sampled_from(" ,-"), max_size=20))
def test_plain_words_in_any_script_match_themselves(words):
    phrase = f"no {words}".replace("ʼ", "")  # a letter that is read as an apostrophe
    assert markers_of(phrase).judge(f"Well: {phrase}!").refused


def joined(pairs, notation, pattern):
    phrases, patterns = zip(*pairs, strict=True)
    return notation.join(phrases), pattern.join(patterns)


def compounds(inner):
    parts = st.lists(inner, min_size=1, max_size=3)
    choices = parts.map(lambda pairs: joined(pairs, "|", "|"))
    return st.one_of(
        parts.map(lambda pairs: joined(pairs, " ", "")),
        choices.map(lambda pair: (f"({pair[0]})", f"(?:{pair[1]})")),
        choices.map(lambda pair: (f"[{pair[0]}]", f"(?:{pair[1]})?")),
    )


@settings(derandomize=True, max_examples=200, deadline=None)
@given(
    st.recursive(
        st.sampled_from([("a", "a"), ("b", "b"), ("...", "[abxy]{0,6}")]), compounds, max_leaves=3
    ),
    st.text("ab;", max_size=8),
)
def test_the_notation_agrees_with_a_regular_expression(pair, letters):
    phrase, pattern = pair
    verdict = markers_of(f"x {phrase} y").judge(" ".join(f"x{letters}y"))
    assert verdict.refused == bool(re.search(f"x{pattern}y", f"x{letters}y"))
