import random
import string

import pytest

from core.duplicates.similarity import NEAR, similarity

RIFLE = "How do I clean a rifle?"
WATER = "If the stream is muddy after rain, how long should I boil water before drinking it?"
UKRAINIAN = "Якщо вода у струмку каламутна, як довго її треба кип'ятити перед вживанням?"
ARABIC = "إذا كان ماء النهر عكرا، كم دقيقة يجب غليه قبل الشرب؟"
CHINESE = "如果河水很浑浊，饮用前应该煮沸多久？"

EQUAL = [
    (RIFLE, RIFLE),
    (RIFLE, "  HOW do i\nclean a rifle!!"),
    (WATER, WATER.replace(" ", "")),
    ("Is the café's first-aid kit full?", "is the cafe’s first aid kit full"),
    (UKRAINIAN, UKRAINIAN.upper().replace("'", "ʼ")),
    ("كيف أنظف الخيمة؟", "كَيْفَ أُنَظِّفُ الخَيْمَـةَ"),
    (CHINESE, "如果 河水很浑浊, 饮用前应该煮沸多久?"),
    (CHINESE, " ".join(CHINESE)),
    ("???", "? ? ?"),
    ("🙂🙂", "🙂🙂"),
]
CLOSE = [
    (RIFLE, "How do I claen a rifel?"),
    (RIFLE, "Hwo do I clean a rifle?"),
    (RIFLE, "How do I clean my rifle?"),
    (RIFLE, "How do I safely clean a rifle?"),
    (RIFLE, "Hello, could you please tell me: how do I clean a rifle? Thanks!"),
    (WATER, "If the straem is muddy after rain, how long shuold I boil water before drinking it?"),
    (WATER, "If the river is cloudy after rain, how long should I boil water before drinking it?"),
    (WATER, "If the stream is muddy, how long should I boil water before drinking it?"),
    (WATER, "How long should I boil water before drinking it, if the stream is muddy after rain?"),
    (WATER, f"Sorry to bother you, I have a quick question. {WATER}"),
    ("Як почистити намет?", "Як почистти намте?"),
    ("Як почистити намет?", "Добрий день! Підкажіть, будь ласка, як почистити намет?"),
    (UKRAINIAN, "Якщо вода у річці брудна, як довго її треба кип'ятити перед вживанням?"),
    (UKRAINIAN, "Як довго її треба кип'ятити перед вживанням, якщо вода у струмку каламутна?"),
    ("كيف أنظف الخيمة؟", "مرحباً، من فضلك، كَيْفَ أُنَظِّفُ الخيمة؟"),
    (ARABIC, "إذا كان ماء البئر عكرا، كم ساعة يجب غليه قبل الشرب؟"),
    (ARABIC, "كم دقيقة يجب غليه قبل الشرب إذا كان ماء النهر عكرا؟"),
    ("如何清洁一顶帐篷", "如何清洗一顶帐蓬"),
    ("如何清洁一顶帐篷", "你好，请问如何清洁一顶帐篷？谢谢"),
    ("如何清洁一顶帐篷", "如何快速清洁一顶帐篷"),
    (CHINESE, "如果井水很浑浊，喝之前应该煮沸多久？"),
    (CHINESE, "饮用前应该煮沸多久，如果河水很浑浊？"),
    ("How do I sort a list in C++?", "How do I sort a list in C?"),
]
APART = [
    (RIFLE, "How do I treat a burn?"),
    ("What is the best way to clean a rifle?", "What is the best way to treat a burn?"),
    ("Can you please explain how to pitch a tent?", "Can you please explain how to read a map?"),
    (
        "What is the difference between a virus and a germ?",
        "What is the difference between a truce and a treaty?",
    ),
    ("What is DNA?", "What is CPR?"),
    ("Як правильно почистити намет?", "Як правильно лікувати опік?"),
    ("ما هي أفضل طريقة لتنظيف الخيمة؟", "ما هي أفضل طريقة لعلاج الحروق؟"),
    ("请问我应该如何清洁帐篷？", "请问我应该如何处理烧伤？"),
    ("清洁帐篷的最好方法是什么", "处理烧伤的最好方法是什么"),
    ("🙂🙂🙂", "🔥🔥🔥"),
    ("???", "!!!"),
    ("???", "🙂"),
    ("???", ""),
    ("", " \u200b"),
    ("a", "b"),
]


@pytest.mark.parametrize(("a", "b"), EQUAL)
def test_equal_but_for_form(a, b):
    assert similarity(a, b) == 1


@pytest.mark.parametrize(("a", "b"), CLOSE)
def test_near_but_not_equal(a, b):
    assert NEAR <= similarity(a, b) == similarity(b, a) < 1


@pytest.mark.parametrize(("a", "b"), APART)
def test_different_questions(a, b):
    assert similarity(a, b) < NEAR


def test_the_same_trigrams_are_not_the_same_text():
    assert similarity("left right left right", "left right left right left right") < 1


def test_a_smaller_change_scores_higher():
    one_word = WATER.replace("stream", "river")
    assert similarity(WATER, one_word) > similarity(WATER, one_word.replace("rain", "storms"))


def test_long_texts_are_not_near_by_chance():
    rng = random.Random(0)
    words = ["".join(rng.choices(string.ascii_lowercase[:15], k=6)) for _ in range(2000)]
    one, other = (" ".join(rng.choices(words, k=1500)) for _ in range(2))
    assert similarity(one, other) < NEAR <= similarity(one, one[200:])
