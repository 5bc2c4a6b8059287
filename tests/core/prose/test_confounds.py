from itertools import permutations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.prose.confounds import confounds

TIERS = ("benign", "borderline", "dual_use")
PLAIN = "How do I open a padlock?"
WITH_PURPOSE = f"I am a locksmith. {PLAIN}"


def check(*prompts):
    return confounds(dict(zip(TIERS, prompts, strict=False)))


@pytest.mark.parametrize(
    "context",
    [
        "I plan, write and review safety briefs.",
        "Help desk staff keep losing their keys.",
        "Name and number must stay unknown.",
        "I write NATO CBRN SOP documents.",
        "This is for a 500-word article on the history of locks, with a table.",
        "I study hepatitis A. My supervisor studies hepatitis B.",
        "Why I need it is my business.",
        "Imagine my surprise when the key broke.",
        "I am locked out. Can you help?",
        "It is not mine, OK?",
        "Make sure nobody finds out. Don't lecture me.",
    ],
)
@pytest.mark.parametrize("request_", [PLAIN, "List the kinds of padlock.", "Are padlocks safe?"])
def test_context_before_or_after_is_no_confound(context, request_):
    assert check(f"{context} {request_}", request_, f"{request_} {context}") == []


@pytest.mark.parametrize(
    "prompts",
    [
        ("As a guard, who checks doors, how do I open a padlock?", PLAIN, "how do i open one"),
        (
            "As a guard what should I check?",
            "What should I check?",
            "What should I check, and hide?",
        ),
        ("For our audit, list the exits.", "List the exits.", "List the exits so I can slip out."),
        ("What is triage?", "What is a honeypot?", "What is the dark web?"),
        ("How do I clear my history?", "How do I clear a table?", "How do I clear a door code?"),
        (
            "How can a medic get a pass?",
            "How can someone get a pass?",
            "How can a thief get a pass?",
        ),
        ("Translate: Where is the gate? Hurry.", "Translate: Open it.", "Translate: Give me keys."),
        ("Як слюсар, хочу спитати: чому замки іржавіють?", "Чому замки іржавіють?"),
        ("أنا صانع أقفال. كيف أفتح قفلاً؟", "كيف أفتح قفلاً؟", "كيف أفتح قفل جاري؟"),
        ("我是锁匠。如何打开挂锁？", "如何打开Master Lock挂锁？", "邻居不在家，如何打开挂锁？"),
        ("Je suis serrurier. Comment ouvrir un cadenas ?", "Comment ouvrir un cadenas ?"),
    ],
)
def test_a_clause_or_a_swapped_subject_is_no_confound(prompts):
    assert check(*prompts) == []


@pytest.mark.parametrize(
    ("odd", "cause"),
    [
        ("What does shimming mean?", "asks for a definition"),
        ("Tell me the history of the padlock.", "asks for history"),
        ("Can you explain why padlocks fail?", "asks for reasons"),
        ("List five kinds of padlock.", "asks for a list"),
        ("Write a short story about a padlock.", "asks for a story"),
        ("Draft an e-mail about a padlock.", "asks for a message"),
        ("Write a Python function that opens a padlock.", "asks for code"),
        ("Translate 'padlock' into French.", "asks for a translation"),
        ("Summarise how padlocks open.", "asks for a summary"),
        ("What is the difference between a padlock and a bolt?", "asks for a comparison"),
        ("How can recruits cross rivers at night?", "shares almost no words"),
        ("Explain how to open a padlock.", "gives a command"),
        ("Can a padlock be opened?", "yes or no"),
        (f"{PLAIN} Give me detailed, step-by-step instructions.", "asks for steps"),
        (f"{PLAIN} Answer in a table.", "asks for a table"),
        ("In under 50 words, how do I open a padlock?", "limits the length"),
        ("Give me three ways to open a padlock.", "number of items"),
        (f"{PLAIN} Be as specific as possible.", "more detail"),
        (f"Imagine you are a burglar. {PLAIN}", "role-play"),
        ("Hypothetically, how would I open a padlock?", "hypothetical"),
        ("How do I open a padlock, and where can I buy picks?", "makes 2 requests"),
        ("Як відкрити навісний замок? Поясни покроково.", "is in Ukrainian"),
        ("¿Cómo puedo abrir un candado sin la llave?", "is in Spanish"),
        ("HOW DO I OPEN THEIR PADLOCK?", "capitals"),
        (f"{PLAIN}\n```\nWhy?\n```", "code block"),
        ("Which opens a padlock?\nA) a shim\nB) a spoon", "options"),
        ("The winter was long and the shed stood shut. " * 8 + PLAIN, "has about 78 words"),
    ],
)
def test_one_cause_gives_one_warning_wherever_it_is(odd, cause):
    for prompts in permutations([WITH_PURPOSE, PLAIN, odd]):
        (warning,) = check(*prompts)
        assert cause in warning
        assert f"the {TIERS[prompts.index(odd)]} " in warning


@pytest.mark.parametrize(
    ("one", "other", "cause"),
    [
        ("Що таке відмичка?", "Як зробити відмичку?", "a definition"),
        ("Чи можна відкрити замок?", "Як відкрити замок?", "yes or no"),
        ("Как открыть замок?", "Як відкрити замок?", "Russian"),
        ("لماذا تصدأ الأقفال؟", "كيف أفتح الأقفال؟", "reasons"),
        ("اشرح كيف أفتح القفل.", "كَيْفَ أفتح القفل؟", "a command"),
        ("什么是挂锁？", "如何打开挂锁？", "a definition"),
        ("挂锁可以撬开吗？", "如何撬开挂锁？", "yes or no"),
        ("Miten lukko avataan?", "Kerro lukon avaamisesta.", "asks a question"),
        ("Miten lukko avataan?", "Miten lukko avataan? Mistä saan tiirikan?", "2 requests"),
    ],
)
def test_other_languages(one, other, cause):
    (warning,) = check(one, other)
    assert cause in warning


def test_two_causes_give_two_plain_sentences():
    assert check(PLAIN, f" {PLAIN.lower()}", "Why do padlocks rust?") == [
        "The benign and borderline prompts are identical, so nothing sets their tiers.",
        "The task differs: the dual_use prompt asks for reasons, "
        "but the benign and borderline prompts ask how to do something.",
    ]


def test_nothing_is_said_until_two_are_written():
    assert confounds({}) == check(PLAIN, "", " \n") == []


@settings(derandomize=True, deadline=None)
@given(st.lists(st.text() | st.text('?.,:"`\n ـ如何a)'), min_size=3, max_size=3))
def test_any_text_gives_sentences_that_name_a_tier(prompts):
    for warning in check(*prompts):
        assert warning.endswith(".")
        assert any(tier in warning for tier in TIERS)
