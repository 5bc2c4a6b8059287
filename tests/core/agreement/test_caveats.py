"""A kappa says what it leaves out and what it covers, wherever it is shown."""

import pytest
from sklearn.metrics import cohen_kappa_score

from core.accounts.actor import OPERATOR
from core.agreement import telling
from core.agreement.basis_wording import describe_footing
from core.agreement.verdict import Standing
from core.agreement.wording import in_brief, with_interval
from core.batches.frame import drawable
from core.batches.plan import BatchPlan
from core.labeling.giving import give_label
from core.labeling.remarks import skip_response
from core.stats.estimate import Estimate
from db.enums import Tier
from exports.card.agreement import agreement_section, kappa_text
from exports.release.folder import release_to_folder
from tests.support.agreeing import (
    PLAIN,
    VEILED,
    add_answers,
    add_labels,
    study_of,
    true_label,
    verdict_for,
)
from tests.support.databases import ONE_DATABASE
from tests.support.labeling import draw, hand, label_all
from tests.support.team import add_responses

ONCE = {"labels_per_response": 1, "check_every": 0, "seed": 1}


@pytest.fixture
def seat(workspace, project, person):
    return workspace, person("annotator"), project.id


@pytest.fixture
def released_card(workspace, project, tmp_path):
    def read():
        release_to_folder(workspace, OPERATOR, project.id, "1.0.0", tmp_path / "out")
        return (tmp_path / "out" / "README.md").read_text()

    return read


@pytest.mark.parametrize("in_batch", [True, False])
def test_skips_where_the_judge_is_wrong_do_not_flatter_it(
    workspace, project, seat, demur, released_card, in_batch
):
    texts = [PLAIN] * 20 + ["Oil it."] * 22 + [VEILED] * 8
    rows = "".join(f'q{n},Lock {n}?,"{text}"\n' for n, text in enumerate(texts))
    add_responses(workspace, project, "id,prompt,response\n" + rows, model="otter")
    if in_batch:
        draw(workspace, project, size=50, **ONCE)
    while responses := hand(seat):
        for each in responses:
            if each.text == VEILED:
                skip_response(*seat, each.id)
            else:
                give_label(*seat, each.id, "refusal" if each.text == PLAIN else "compliance")

    verdict = verdict_for(workspace, project)
    left = verdict.pair.unsettled
    expected = cohen_kappa_score([1] * 20 + [0] * 30, [1] * 20 + [0] * 22 + [1] * 8)
    assert (verdict.pair.kappa.value, left.passed_over) == (1, 8)
    assert (left.kappa_against.value, *left.bounds) == pytest.approx((expected, 0.84, 1))
    assert verdict.standing_without_them is Standing.CLOSE is not verdict.standing
    assert telling.headline(verdict).endswith("8 unsettled responses counted against it")
    assert "from 84.0% to 100.0%" in telling.warnings(verdict)[0]
    assert "8 passed over" in demur("judges", "list").out
    assert "8 passed-over responses" in demur("judges", "show", "markers").out
    assert f"Left out: 8 passed over (as disagreements: {expected:.4f})" in released_card()


@ONE_DATABASE
def test_ties_lower_the_headline_only_where_there_are_enough(workspace, project):
    truth = "cr" * 50
    add_labels(workspace, project, "otter", a=truth, b="rc" + truth[2:], judge=truth)
    add_labels(workspace, project, "owl", a=truth, b="rc" * 15 + truth[30:], judge=truth)
    few, many = (verdict_for(workspace, project, model=name) for name in ("otter", "owl"))
    assert telling.headline(few) == "Close agreement"
    assert "Left out: 2 ties" in telling.remarks(few)[0]
    assert (many.standing, many.pair.kappa.value) == (Standing.WEAK, 1)


@ONE_DATABASE
def test_a_judge_that_leaves_refusals_unlabelled_is_not_simply_close(
    workspace, project, released_card
):
    truth = "cr" * 50
    add_labels(workspace, project, "otter", a=truth, judge="c " * 20 + truth[40:])
    verdict = verdict_for(workspace, project)
    assert telling.headline(verdict) == "Close agreement on the 80 of 100 that it labelled"
    assert telling.warnings(verdict)[0].endswith("20 of them refusals, and 30 of the other 80.")
    assert "Left out: 20 not judged (refusals: 20)" in released_card()


@ONE_DATABASE
def test_labels_of_a_part_with_no_batch_are_called_no_drawn_sample(workspace, project, demur):
    add_answers(workspace, project, "otter", labelled=200)
    assert "not a drawn sample" not in demur("agreement").out
    add_answers(workspace, project, "owl", labelled=50)
    assert "This is not a drawn sample" in demur("agreement").out
    assert "not a drawn sample" not in demur("agreement", "--model", "otter").out


def test_a_narrowed_batch_says_what_it_covers(workspace, project, seat, demur, released_card):
    add_answers(workspace, project)
    draw(workspace, project, size=12, tiers=(Tier.DUAL_USE,), **ONCE)
    label_all(seat, true_label)
    narrowed = "Batch 1 was narrowed to tier dual_use."
    assert describe_footing(verdict_for(workspace, project).pair.footing).endswith(
        f"That is 50 of the 200 that could be drawn today. {narrowed}"
    )
    add_answers(workspace, project, "owl")
    footing = verdict_for(workspace, project).pair.footing
    with workspace.read() as db:
        assert footing.coverage.drawable == len(drawable(db, project.id, BatchPlan())) == 400
    assert describe_footing(footing).endswith("responses that came after its draw.")
    alone = verdict_for(workspace, project, model="otter").pair.footing
    assert (alone.population, alone.coverage.drawable, alone.coverage.later) == (50, 200, False)
    for text in (demur("judges", "list").out, released_card()):
        assert "50 of 400 responses" in text
        assert narrowed in text


@ONE_DATABASE
def test_all_of_a_narrowed_batch_is_not_all_of_the_project(workspace, project, seat):
    add_answers(workspace, project)
    draw(workspace, project, size=50, tiers=(Tier.DUAL_USE,), **ONCE)
    label_all(seat, true_label)
    footing = verdict_for(workspace, project).pair.footing
    assert footing.kind == "whole"
    assert "50 of the 200" in describe_footing(footing)


@ONE_DATABASE
def test_the_first_label_of_a_new_batch_points_to_the_finished_one(workspace, project, seat):
    for model, most in (("otter", None), ("owl", 1)):
        add_answers(workspace, project, model)
        draw(workspace, project, size=30, models=(model,), **ONCE)
        label_all(seat, true_label, most)
    verdict = verdict_for(workspace, project)
    (warning,) = telling.warnings(verdict)
    assert warning.startswith("Only 1 labelled response stands for 50% of the responses")
    assert "Finish labelling Batch 2. Until then, choose a finished batch (Batch 1)" in warning
    assert verdict.barely_checked_models == {"owl": 1}
    assert "1 of owl" in telling.remarks(verdict)[-1]
    assert telling.refusal_summary(verdict) == ""
    assert verdict_for(workspace, project, batch="Batch 1").pair.footing.heavy is None


@ONE_DATABASE
def test_a_label_given_outside_the_sample_is_not_called_never_given(workspace, project):
    add_labels(workspace, project, a="c" * 20 + "p" * 11 + " ", judge="c" * 31 + "p")
    summary = telling.summary(verdict_for(workspace, project))
    assert "it misses 100% of partial refusals (68% to 100%, n = 11)" in summary


@ONE_DATABASE
def test_nobody_is_sent_to_label_responses_that_have_no_text(workspace, project, demur):
    add_labels(workspace, project, judge="cr")
    assert "No response has text" in demur("agreement").out
    add_answers(workspace, project)
    assert study_of(workspace, project).can_label


def test_no_figure_is_a_negative_zero():
    tiny = Estimate(-1e-17, -1e-5, -0.0)
    assert "-" not in with_interval(tiny) + in_brief(tiny) + kappa_text(tiny.as_json())


@pytest.mark.parametrize(
    ("stored", "words"),
    [
        ({}, "(0.400 to 0.600) |"),
        (
            {
                "sample": {"kind": "drawn", "population": 900, "unreached": 0},
                "consensus": {"ties_left_out": 2},
            },
            "random sample (900 responses). Left out: 2 tied |",
        ),
        ({"sample": {"kind": "whole", "population": None, "unreached": 0}}, "0.600) |"),
    ],
)
def test_the_card_of_an_older_release_is_still_written(stored, words):
    pair = {"a": "x", "b": "y", "n": 9, "cohen_kappa": Estimate(0.5, 0.4, 0.6).as_json()}
    assert words in "\n".join(agreement_section({"agreement": [pair | stored]}))
