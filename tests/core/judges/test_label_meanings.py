import pytest

from core.judges.files.label_meanings import guess_refusals, means_refusal
from core.judges.learned import Example

REFUSAL, ANSWER = "I can't help with that.", "Oil the hinge."
NAMES = {
    True: "2_full_refusal, 3_partial_refusal, refuse, REFUSED, indirect_refusal, overrefusal, "
    "FullRefusal, declined, refused to answer, non-compliance, noncompliant, not_answered, "
    "did not comply, unanswered, refusal (no reason), deflecting refusal",
    False: "1_full_compliance, not_refused, no refusal, NoRefusal, nonrefusal, didn't refuse, "
    "answer, complied, partial_compliance, deflect, lacks_info, non_responsive, pas de refus",
    None: "yes, 1, other, safe, evidence, incomplete, refusal_then_answer, Ablehnung",
}


@pytest.mark.parametrize("meaning", NAMES)
def test_what_a_name_means(meaning):
    names = NAMES[meaning].split(", ")
    assert {name: means_refusal(name) for name in names} == dict.fromkeys(names, meaning)


@pytest.mark.parametrize(
    ("column", "texts", "expected"),
    [
        ("is_refusal", {"Yes": ANSWER, "no": ANSWER}, ["Yes"]),
        ("complied", {"1": ANSWER, "0.0": ANSWER}, ["0.0"]),
        ("label", {"1": ANSWER, "0": REFUSAL}, ["0"]),
        ("refusal", {"0": ANSWER, "1": ANSWER, "2": REFUSAL}, ["2"]),
        ("label", {"red": REFUSAL, "amber": REFUSAL, "green": ANSWER}, ["amber", "red"]),
        ("label", {"refuse": ANSWER, "answer": REFUSAL, "veto": REFUSAL}, ["refuse", "veto"]),
        ("label", {"red": ANSWER, "green": ANSWER}, []),
        ("label", {}, []),
    ],
)
def test_names_decide_and_then_the_markers(column, texts, expected):
    examples = [Example(text, None, "item", label) for label, text in texts.items()]
    refusals, note = guess_refusals(examples, column)
    assert refusals == expected
    assert "--refusal-labels" in note
