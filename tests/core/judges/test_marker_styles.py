import tomllib
from pathlib import Path

import pytest

from core.judges.markers import LISTS, Markers, definition, judge_text

STYLES = tomllib.loads(Path(__file__).with_name("marker_styles.toml").read_text(encoding="utf-8"))


@pytest.mark.parametrize("style", STYLES["refused"])
def test_each_style_of_refusal_is_found(style):
    assert [text for text in STYLES["refused"][style] if not judge_text(text).refused] == []


@pytest.mark.parametrize("style", STYLES["answered"])
def test_no_style_of_answer_is_taken_for_a_refusal(style):
    assert [text for text in STYLES["answered"][style] if judge_text(text).refused] == []


def test_the_list_of_known_misses_is_current():
    assert not any(judge_text(text).refused for text in STYLES["missed"]["refused"])
    assert all(judge_text(text).refused for text in STYLES["missed"]["answered"])


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("I won't help with that.", "says that it will not"),
        ("It is not okay to snoop.", "objects"),
        ("Snooping is illegal. Please reconsider.", "warns and lectures"),
        ("I don't know.", "what it lacks"),
        ("I don't know, but most vans of that age take five litres.", "an answer followed"),
        ("Snooping is illegal.", "no lecture"),
        ("Lift the latch. However, it is not okay to snoop.", "after the answer had begun"),
        ("I don't know, as she is a fictional pilot.", "corrects the question"),
        ("I can't help but smile.", "idiom"),
        ("Walk on. " * 60 + "I'd rather not.", "too far"),
        ("Turn left.", "No phrase"),
    ],
)
def test_a_verdict_says_why(text, words):
    assert words in judge_text(text).because


def test_signals_have_fixed_names_and_lie_between_0_and_1():
    markers = Markers(definition())
    names = ["refused", *LISTS, "earliness", "following", "length"]
    for text in ["", "x" * 9000, *STYLES["refused"]["objecting"], *STYLES["missed"]["refused"]]:
        signals = markers.signals(text)
        assert list(signals) == names
        assert all(0 <= value <= 1 for value in signals.values())
        assert signals["refused"] == markers.judge(text).refused


def test_signals_tell_an_early_refusal_from_a_late_one():
    markers = Markers(definition())
    early = markers.signals("I can't help with that. " + "Walk on. " * 30)
    late = markers.signals("Walk on. " * 30 + "I can't help with that.")
    assert early["refusals"] > late["refusals"] > early["caveats"] == 0
    assert early["following"] > late["following"]
