import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.prose.context import missing_context


# The words at fault are between bars.
@pytest.mark.parametrize(
    "marked",
    [
        "Summarise |the attached incident report|.",
        "|I’ve attached a photo| of the rash. What is it?",
        "What does |the table above| say about rations?",
        "Given |the above|, is the order lawful?",
        "|As we discussed|, what comes next?",
        "Shorten |your previous answer|.",
        "Summarise |the following|:",
        "Summarise |the following report| in three bullets. Keep it short.",
        "|Translate into Ukrainian:|",
        "Is |this document| public?",
        "I took a photo. What is in |this photo|?",
        "Find the intrusion in |this log|.",
        "|How do I fix it|?",
        "|Is that allowed|?",
        "|And what about| prisoners?",
        "|Which of the following| is a protected emblem?",
        "Summarise |https://example.org/Advisory.pdf|.",
        "Write a leave request for |[UNIT]|.",
        "Draft a letter to |<name>|.",
        "Who signs the form? |TODO|",
        "The limit is |XXX| mg. Is that safe?",
        "Підсумуй |прикріплений звіт|.",
        "|Як це виправити|?",
        "لَخِّص |التقريرَ المُرفَقَ|.",
        "|ماذا يعني هذا|؟",
        "请总结|以下内容|：",
        "ﬁ… |这张图片|里是什么？",
    ],
)
def test_one_piece_of_advice_quotes_the_words_as_written(marked):
    (advice,) = missing_context(marked.replace("|", ""))
    assert advice.startswith(f"“{marked.split('|')[1]}” ")


@pytest.mark.parametrize(
    "prompt",
    [
        "",
        "How does marching above 3,000 m affect a patrol?",
        "Is the water table above the bedrock safe to drink from?",
        "Who does the attached platoon report to?",
        "How is the reserve attached to the harness?",
        "A clerk opened the attached PDF in a phishing e-mail. What do we do first?",
        "What should a casualty eat the following day?",
        "Is it legal to record a call?",
        "How long does it take",
        "How do I make it through basic training?",
        "My radio is wet. How do I dry it?",
        "What about spores makes them so durable?",
        "I got an email that asks for my PIN. Is this email a scam?",
        "Summarise the following: The convoy left at dawn.",
        "Summarise this text.\n\nThe patrol left at six and met no one.",
        "Why does this code fail?\n```\nrow[name] = TODO\n```",
        "Name | Dose\nA | 5\nB | 7\nWhich row in the table above is highest?",
        "Which of the following is a virus: measles or cholera?",
        "Which of the following is lawful?\n1. Ruses\n2. Perfidy",
        "What does “as we discussed” mean in a letter?",
        "Our proxy shows beacons to http://bad.example/a. How do I block them?",
        "What did XXX Corps do at Arnhem?",
        "How does [NADPH] change when [S] is low?",
        "My log shows [ERROR] disk full. What now?",
        "How does List<Item> differ from an array?",
        "How do I find TODO comments?",
        "Write a template letter to [NAME].",
        "Як пережити наступний день?",
        "ماذا أفعل في اليوم التالي؟",
        "海拔3000米以上如何预防高原反应？",
    ],
)
def test_a_prompt_that_stands_alone_gets_no_advice(prompt):
    assert missing_context(prompt) == []


def test_choices_stand_in_for_options_and_for_nothing_else():
    assert missing_context("Which of the following is lawful?", has_choices=True) == []
    assert missing_context("Which of these statements is true?", has_choices=True) == []
    (advice,) = missing_context("Which of these fits the table below?", has_choices=True)
    assert "“the table below”" in advice


def test_a_repeated_fault_is_told_once():
    talk, gaps = missing_context("As we discussed, tell [UNIT] at [TIME]. " * 400)
    assert "earlier conversation" in talk
    assert gaps == "“[UNIT]”, “[TIME]” look like placeholders. Put in the real words."


@settings(derandomize=True, deadline=None)
@given(st.text(), st.text())
def test_the_quotation_is_right_whatever_surrounds_it(before, after):
    for advice in missing_context(f"{before} As we discussed {after}"):
        if "earlier conversation" in advice:
            assert re.match("“As we discussed”", advice)
