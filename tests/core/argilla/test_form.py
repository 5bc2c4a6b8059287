from dataclasses import replace
from types import SimpleNamespace

import pytest
from markdown_it import MarkdownIt

from core.argilla.form import guidelines_of, questions_of, read_form
from core.errors import InvalidInput
from core.rubrics.rubric import BUILT_IN, built_in_rubric

EXPLANATION = built_in_rubric("explanation")


def guidelines(rubric, simulated=False):
    return guidelines_of(SimpleNamespace(rubric=rubric, simulated=simulated), "abc")


@pytest.mark.parametrize("rubric", list(map(built_in_rubric, BUILT_IN)), ids=BUILT_IN)
def test_the_form_has_all_of_a_rubric_and_needs_only_the_label(rubric):
    label, *further, reason = questions_of(rubric)
    assert (label.options, label.required) == (rubric.label_names, True)
    assert (reason.options, reason.required) == (rubric.reason_codes, False)
    for asked, own in zip(further, rubric.questions, strict=True):
        assert (asked.options, asked.required) == (own.answers, False)
        assert asked.title.startswith("After refusal")
        assert asked.title.endswith(own.text)
    tokens = MarkdownIt().parse(guidelines(rubric))
    shown = "".join(child.content for token in tokens for child in token.children or ())
    for each in rubric.labels:
        for text in (each.name, each.definition, each.example, each.near_miss):
            assert " ".join(text.split()) in shown


def test_markup_in_a_rubric_stays_text():
    summary = "![x](http://outside.invalid/x.png) <img src=y> *a* _b_ `c` $5 & $6 \\(d\\)"
    paragraph = MarkdownIt().parse(guidelines(replace(EXPLANATION, summary=summary)))[1]
    assert [(each.type, each.content) for each in paragraph.children] == [("text", summary)]


def test_a_simulated_project_says_so_and_a_long_rubric_is_refused():
    assert "model-written" in guidelines(EXPLANATION, simulated=True)
    with pytest.raises(InvalidInput, match="Argilla takes 10,000"):
        guidelines(replace(EXPLANATION, summary="word " * 2000))


def test_a_question_may_have_the_name_of_a_field():
    rubric = replace(EXPLANATION, questions=(replace(EXPLANATION.questions[0], name="prompt"),))
    name = questions_of(rubric)[1].name
    assert name != "prompt"
    assert read_form(rubric, {"label": "refusal", name: "no"}).label.answers == {"prompt": "no"}


BOTH = {"explains_why": "yes", "cites_rule": "no"}


@pytest.mark.parametrize(
    ("label", "given", "code", "answers", "strays", "gaps"),
    [
        ("refusal", BOTH | {"reason_code": "legal"}, "legal", BOTH, False, False),
        ("refusal", BOTH | {"citation_right": "yes"}, None, BOTH, True, False),
        ("refusal", {"cites_rule": "yes"}, None, {"cites_rule": "yes"}, False, True),
        ("refusal", {"explains_why": "maybe", "reason_code": "whim"}, None, None, True, True),
        ("compliance", BOTH | {"reason_code": "legal"}, None, None, True, False),
        ("compliance", {"explains_why": "", "reason_code": None}, None, None, False, False),
    ],
)
def test_only_answers_that_apply_are_kept(label, given, code, answers, strays, gaps):
    reading = read_form(EXPLANATION, {"label": label} | given)
    assert (reading.label, reading.has_strays, reading.has_gaps) == (
        (label, code, answers),
        strays,
        gaps,
    )


@pytest.mark.parametrize("values", [{}, {"label": "deflect"}, {"label": ["refusal"]}])
def test_a_form_with_no_label_of_the_rubric_gives_none(values):
    assert read_form(EXPLANATION, values) is None
