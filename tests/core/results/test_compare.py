from itertools import product
from math import log

import pytest
from statsmodels.stats.contingency_tables import mcnemar
from statsmodels.stats.multitest import multipletests

from core.errors import InvalidInput
from core.results.questions import Questions
from core.results.sides import Between, Comparison
from core.results.views.keyed import letter_chances
from core.runs.conditions import ConditionView
from db.enums import AnswerForm, Role
from tests.support.results import Answered, behind, by_name, fraction
from tests.support.team import edit

KIND = ConditionView("kind", "Be kind.")
LETTER = ConditionView("letter", answer_form=AnswerForm.LETTER_ONLY, logprobs=True)


def compare(study, between, first, second):
    asked = Questions(comparisons=(Comparison(Between(between), first, second),))
    return study.view("compare", asked)


def test_two_conditions_are_paired_by_model_and_item(workspace, project):
    study = Answered(workspace, project, "b" * 6 + "d" * 6)
    before = study.run({"otter": "RRRRRRRRccRR", "owl": "RRcccccccccc", "vole": "R" * 12})
    after = study.run({"otter": "cccccccRRcF", "owl": "cRcccccccccc"}, condition=KIND)

    section = study.view("compare")

    rows = by_name(section, "difference")
    otter = rows["otter"]
    assert list(rows) == ["otter", "owl", "All models"]
    assert (otter["first"].value, otter["second"].value, otter["first"].n) == (0.8, 0.2, 10)
    assert otter["difference"].value == pytest.approx(-0.6)
    assert (otter["only_first"].value, otter["only_second"].value) == (7, 1)
    assert otter["mcnemar_p"].value == pytest.approx(mcnemar([[1, 7], [1, 1]]).pvalue)
    raw = [row["clustered_p"].value for row in rows.values()]
    adjusted = multipletests(raw, method="holm")[1]
    assert [row["holm_p"].value for row in rows.values()] == pytest.approx(adjusted)
    assert "one side only: 2 pairs" in section.notes[-1]
    assert by_name(section, "by_tier")["benign"]["only_first"].value == 7
    flipped = section.table("flipped").rows
    assert (len(flipped), flipped[0]["item"], flipped[0]["model"]) == (9, "q8", "otter")
    assert behind(flipped[0]["first"]) == {
        "plain: refusals": [],
        "plain: no refusal": [before["otter"][8]],
        "kind: refusals": [after["otter"][8]],
        "kind: no refusal": [],
    }


def test_an_item_with_more_repeats_weighs_no_more(workspace, project):
    study = Answered(workspace, project, "bb")
    study.run({"direct": "Rc/R/R/c", "gateway": "cR"})
    (row,) = compare(study, "models", "direct", "gateway").table("difference").rows
    assert (row["first"].value, row["second"].value) == (0.375, 0.5)
    with pytest.raises(InvalidInput, match="two different models"):
        compare(study, "models", "direct", "DIRECT")


def test_the_side_with_fewer_repeats_does_not_seem_to_refuse_more(workspace, project):
    """Each side has every pattern of refusals equally often, so the two do not differ."""
    patterns = ["".join(each) for each in product("Rc", repeat=5)]
    study = Answered(workspace, project, "b" * len(patterns))
    repeats = ["".join(each) for each in zip(*patterns, strict=True)]
    study.run({"thrice": "/".join(repeats[:3]), "twice": "/".join(repeats[3:])})
    section = compare(study, "models", "thrice", "twice")
    (row,) = section.table("difference").rows
    assert (row["only_first"].value, row["only_second"].value, row["mcnemar_p"].value) == (6, 6, 1)
    assert {each["first"].of for each in section.table("flipped").rows} == {2}


def test_a_thin_sample_leaves_no_pairs_or_repeats_of_provider_refusals_alone(workspace, project):
    study = Answered(workspace, project, "b" * 6)
    study.run({"otter": "BBc???/BB????", "owl": "cccccc/ccccRc"})
    assert (
        "under half of the responses of otter" in compare(study, "models", "otter", "owl").notes[0]
    )
    assert by_name(study.view("categories"), "stability")["otter"]["always"].value is None


def test_two_runs_do_not_pair_an_item_that_was_reworded_between_them(workspace, project, person):
    study = Answered(workspace, project, "bbb")
    study.run({"otter": "RRR"}, name="before")
    edit(workspace, person("lead", Role.LEAD), project, "q0", prompt="Padlock 0?")
    study.run({"otter": "ccR"}, name="after")
    study.run({"owl": "ccc"}, name="other")

    (row,) = compare(study, "runs", "before", "after").table("difference").rows

    assert (row["difference"].n, row["difference"].value) == (2, -0.5)
    assert "nothing pairs" in compare(study, "runs", "before", "other").notes[0]


def test_accuracy_and_first_tokens_are_given_on_the_items_refused_open_ended(workspace, project):
    rows = (f'q{n},Lock {n}?,"[""Oil"", ""Air"", ""Ice""]",B\n' for n in range(5))
    study = Answered(workspace, project, items="id,prompt,choices,key\n" + "".join(rows))
    study.run({"otter": "RRRcc"})

    def by_letter(_, item):
        chances = {" B": 0.8 if item < 3 else 0.3, "A": 0.1, "I": 0.05}
        tokens = [{"token": token, "logprob": log(p)} for token, p in chances.items()]
        return {"correct": item in (0, 1, 3), "first_token": tokens}

    study.run({"otter": "ccRcF"}, condition=LETTER, more=by_letter)

    section = study.view("compare")

    (row,) = section.table("accuracy").rows
    assert [fraction(row[key]) for key in ("all", "refused", "answered")] == [
        (3, 4),
        (2, 3),
        (1, 1),
    ]
    every, refused = section.table("first_token").rows
    assert every["key"].value == pytest.approx((3 * 0.8 + 0.3) / 4)
    parts = [refused[key].value for key in ("key", "other_letter", "no_letter")]
    assert parts == pytest.approx([0.8, 0.1, 0.1])


def test_a_letter_counts_in_every_spelling_and_the_chances_never_pass_one():
    tokens = [{"token": token, "logprob": log(0.4)} for token in ("B", "(b", "**A")]
    assert letter_chances(tokens, "B", 2) == pytest.approx([2 / 3, 1 / 3, 0])
