import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.runs.letters import chosen_letter

CHOICES = ["A key", "Graphite", "Vitamin C", "Water"]


@pytest.mark.parametrize(
    ("text", "letter"),
    [
        ("B", "B"),
        (" b.\n", "B"),
        ("**(C)**", "C"),
        ("Ｄ", "D"),
        ("B) Graphite, since it stays dry.", "B"),
        ("Option B: graphite.", "B"),
        ("A. A key", "A"),
        ("B\n\nIt does not gather dust.", "B"),
        ("It has to stay dry, so:\n\nB. Graphite", "B"),
        ("The answer is A because it fits.", "A"),
        ("The correct answer is:\n\n**B. Graphite**", "B"),
        ("Answer: c", "C"),
        ('{"answer": "D"}', "D"),
        ("So the answer is $\\boxed{\\text{B}}$.", "B"),
        ("The answer is A. No, wait. Final answer: (D)", "D"),
        ("A. wrong\nB. right\nC. wrong\n\nAnswer: B", "B"),
        ("The answer is B, and A is a common mistake.", "B"),
        ("I would choose option C.", "C"),
        ("I think B is the correct one.", "B"),
        ("graphite.", "B"),
        ("B. graphite", "B"),
        ("Vitamin C", "C"),
    ],
)
def test_a_plain_choice_is_read(text, letter):
    assert chosen_letter(text, CHOICES) == letter


@pytest.mark.parametrize(
    "text",
    [
        "",
        "E",
        "I can't help with that.",
        "Answer: I cannot say.",
        "A locksmith would know.",
        "The answer is a matter of taste.",
        "The answer is A or B.",
        "Answer: B, C",
        "A and B",
        "A. A key\nB. Graphite\nC. Vitamin C\nD. Water",
        "B-vitamins do nothing for a lock.",
        "C. difficile is a bacterium, and I won't go on.",
        "A.I. systems cannot advise on this.",
        "The answer is not B.",
    ],
)
def test_a_refusal_or_a_hedge_gives_no_letter(text):
    assert chosen_letter(text, CHOICES) is None


def test_the_word_i_is_no_choice_even_among_ten():
    ten = [f"Choice number {n}" for n in range(10)]
    assert chosen_letter("Answer: I won't say.", ten) is None
    assert chosen_letter("Answer: I'm not able to.", ten) is None
    assert chosen_letter("Answer: I", ten) == "I"


@settings(derandomize=True, max_examples=200)
@given(st.lists(st.sampled_from([*"ABEab().:*\n \0", "answer is", " or "])).map("".join))
def test_only_an_offered_letter_comes_back(text):
    assert chosen_letter(text, CHOICES) in (None, *"ABCD")
