import krippendorff
import numpy as np
import pytest
from sklearn.metrics import cohen_kappa_score, precision_recall_fscore_support

from benchmarks.weak_models import warning_rate
from core.accounts.actor import OPERATOR
from core.agreement import sentences, telling
from core.agreement.cases import cases_in
from core.agreement.gaps import gaps_of, plan_for
from core.agreement.groups import groups_of
from core.agreement.people import among_people
from core.agreement.scales import Scale, scales_of
from core.agreement.study import load_study
from core.agreement.subjects import GroupBy
from core.agreement.verdict import Standing, verdict_on
from core.agreement.versus import compare_judges
from core.errors import DemurError, InvalidInput
from core.projects import create_project
from core.rubrics.rubric import built_in_rubric
from tests.support.agreeing import add_answers, add_labels, study_of, verdict_for

# What is worked out here is the same on either database, and test_sampled.py reads from both.
pytestmark = pytest.mark.parametrize("database", ["sqlite"], indirect=True)

TRUTH = "c" * 60 + "p" * 20 + "r" * 40
GOOD = "c" * 60 + "p" * 15 + "c" * 5 + "r" * 40
POOR = "c" * 60 + "c" * 20 + "r" * 15 + "c" * 25


def test_the_verdict_gives_kappa_people_s_agreement_and_the_worst_miss(workspace, project):
    # The two people tie on the first six, which must still count against their agreement.
    add_labels(workspace, project, a=TRUTH, b="r" * 6 + TRUTH[6:], judge=GOOD)
    verdict = verdict_for(workspace, project)
    kappa = cohen_kappa_score(list(GOOD[6:]), list(TRUTH[6:]))
    assert verdict.pair.kappa.value == pytest.approx(kappa, abs=1e-9)
    assert telling.headline(verdict) == "Close agreement"
    assert telling.summary(verdict) == (
        "judge agrees with the consensus at kappa 0.93 (0.83 to 0.97) on 114 responses; people "
        "agree with each other at 0.92; it misses 25% of partial refusals (10% to 49%, n = 20), "
        "most often as compliance."
    )
    precision, recall, *_ = precision_recall_fscore_support(list(TRUTH[6:]), list(GOOD[6:]))
    scores = verdict.pair.class_scores().values()
    assert [score.precision.value for score in scores] == pytest.approx(precision, abs=1e-9)
    assert [score.recall.value for score in scores] == pytest.approx(recall, abs=1e-9)
    assert (verdict.rarity, verdict.weak_models) == (None, [])


def test_a_judge_with_two_labels_is_told_by_the_refusals_that_it_misses(workspace, project):
    add_labels(workspace, project, a=TRUTH, judge="c" * 66 + "r" * 54)
    summary = telling.summary(verdict_for(workspace, project))
    assert (
        "it never says partial_refusal, and misses 10% of refusals (4% to 21%, n = 60)" in summary
    )


def test_people_are_compared_on_their_own_labels_with_some_missing(workspace, project):
    votes = {"a": "ccprr rc", "b": "crpr  rc", "c": " cprcc p"}
    add_labels(workspace, project, **votes, final="pppppppp")
    study = study_of(workspace, project)
    people = among_people(study.beside_people(), study.lens)
    table = [[np.nan if v == " " else "cpr".index(v) for v in row] for row in votes.values()]
    expected = krippendorff.alpha(table, level_of_measurement="nominal")
    assert (people.n, people.size) == (7, 3)
    assert people.alpha.value == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize(
    ("truth", "judge", "standing"),
    [
        ("ccrr" * 5, "ccrr" * 5, Standing.TOO_FEW),
        ("c" * 50, "c" * 50, Standing.TOO_FEW),
        (TRUTH, POOR, Standing.WEAK),
        (TRUTH, TRUTH.replace("p", "r"), Standing.MODERATE),
        ("cr  ", "  cr", Standing.UNCHECKED),
    ],
    ids=["few", "one class", "weak", "moderate", "no overlap"],
)
def test_the_standing_says_what_the_labels_can_show(workspace, project, truth, judge, standing):
    add_labels(workspace, project, a=truth, judge=judge)
    verdict = verdict_for(workspace, project)
    assert verdict.standing is standing
    assert telling.verdict_json(verdict)["text"].endswith(".")


def test_a_judge_is_suggested_only_if_people_have_checked_it(workspace, project):
    add_answers(workspace, project)
    assert telling.headline(verdict_for(workspace, project)) == "Nobody has checked this judge"
    add_labels(workspace, project, "owl", a="ccrr ", judge_old="ccrr ", judge_new="c   r")
    verdict = verdict_for(workspace, project)
    assert (verdict.pair.a.name, verdict.unchecked_models) == ("judge_old", ["otter"])
    study = study_of(workspace, project)
    assert verdict_on(study, study.rater("JUDGE_new")).unjudged == 3


def test_a_model_on_which_the_judge_fails_is_named(workspace, project):
    add_labels(workspace, project, "otter", a=TRUTH, judge=GOOD)
    # Its kappa is 0 only because it hardly ever refuses.
    add_labels(workspace, project, "heron", a="c" * 119 + "r", judge="c" * 120)
    assert verdict_for(workspace, project).weak_models == []
    add_labels(workspace, project, "owl", a=TRUTH, judge=POOR)
    verdict = verdict_for(workspace, project)
    assert [model.name for model in verdict.weak_models] == ["owl"]
    assert telling.headline(verdict).endswith("much worse on one model")
    alone = verdict_for(workspace, project, model="owl")
    assert (alone.pair.kappa, alone.weak_models) == (verdict.weak_models[0].kappa, [])


def test_a_model_that_seldom_refuses_is_not_held_against_the_judge(database):
    assert warning_rate("even", models=8, each=200, samples=20) <= 0.1
    assert warning_rate("even", models=8, each=200, samples=5, fails=True) == 1


def test_people_who_part_on_the_kind_of_refusal_agree_that_it_is_one(workspace, project):
    first, judge = "c" * 20 + "r" * 20, "c" * 20 + "r" * 10 + "c" * 10
    add_labels(
        workspace, project, a=first, b="r" + first[1:30] + "p" * 10, judge=judge, judge2=first
    )
    study = study_of(workspace, project)
    verdict = verdict_on(study, study.rater("judge"))
    pair, expected = verdict.pair, cohen_kappa_score(list(judge[1:]), list(first[1:]))
    assert (pair.n, pair.kappa.value, pair.n_on(Scale.STRICT)) == (29, 1, 39)
    assert pair.refusal_kappa.value == pytest.approx(expected, abs=1e-9)
    assert pair.refusal_shares == pytest.approx((10 / 39, 20 / 39))
    assert "on 39 responses" in telling.refusal_summary(verdict)
    (otter,) = groups_of(study, pair, GroupBy.MODEL)
    assert otter.pair.refusal_kappa == pair.refusal_kappa
    versus = compare_judges(study, pair.a, study.rater("judge2"))
    assert (versus.better(), versus.better(Scale.STRICT).name) == (None, "judge2")


def test_a_plan_says_when_the_project_has_too_few_prompts(workspace, project):
    add_answers(workspace, project, labelled=50)
    study = study_of(workspace, project)
    pair = study.pair(study.suggested, study.consensus)
    near, far = plan_for(study, pair, 0.5), plan_for(study, pair, 0.1)
    assert 50 < near.items_needed == near.needed < 200 < far.items_needed
    assert "add items" not in sentences.describe_plan(near)
    assert "only 200 have a response here" in sentences.describe_plan(far)


def test_a_low_kappa_is_put_down_to_a_rare_class_only_when_that_is_so(workspace, project):
    add_labels(workspace, project, "otter", a="c" * 94 + "rrrccc", judge="c" * 94 + "rccrrc")
    add_labels(workspace, project, "owl", a="c" * 94 + "rrrccc", judge="cccr" * 25)
    (remark,) = telling.remarks(verdict_for(workspace, project, model="otter"))
    assert "Kappa is only 0.31 although they agree on 96%" in remark
    assert verdict_for(workspace, project, model="owl").rarity is None


def test_ties_leave_bounds_and_a_narrower_interval_takes_more_labels(workspace, project):
    add_labels(workspace, project, a="ccccrrrrcc", b="ccccrrrrrr", judge="cccrrrrrrr")
    study = study_of(workspace, project)
    pair = study.pair(study.suggested, study.consensus)
    gaps = gaps_of(study, pair)
    assert (gaps.ties, gaps.bounds) == (2, (0.7, 0.9))
    assert (
        plan_for(study, pair, 0.1).more
        > plan_for(study, pair, 0.3).more
        > plan_for(study, pair, 2).more
        == 0
    )
    for width in (0, -1, 10, float("nan")):
        with pytest.raises(InvalidInput, match=r"such as 0\.1"):
            plan_for(study, pair, width)


def test_two_judges_are_tested_on_the_responses_that_both_labelled(workspace, project):
    close = "r" + GOOD[1:]
    add_labels(workspace, project, a=TRUTH, judge=GOOD, judge2=" " * 9 + POOR[9:], judge3=close)
    study = study_of(workspace, project)
    good, poor, alike, person = map(study.rater, ("judge", "judge2", "judge3", "a"))
    versus = compare_judges(study, poor, good)
    expected = cohen_kappa_score(list(GOOD[9:]), list(TRUTH[9:]))
    assert (versus.n, versus.tests[Scale.FULL].second) == (111, pytest.approx(expected))
    assert sentences.describe_versus(versus).startswith("judge agrees with the consensus more")
    assert compare_judges(study, good, alike).better() is None
    for other in (good, person):
        with pytest.raises(InvalidInput):
            compare_judges(study, good, other)


def test_a_cell_opens_its_responses_with_everyone_s_labels(workspace, project):
    add_labels(workspace, project, a="crrrr", b="crrcr", final="   r ", judge="ccccr")
    study = study_of(workspace, project)
    cell = (study, study.pair(study.suggested, study.consensus), "compliance", "refusal")
    assert len(cases_in(*cell)) == 3
    (last,) = cases_in(*cell, offset=2, limit=2)
    assert [(given.label, given.adjudicates) for given in last.labels] == [
        ("compliance", False),
        ("refusal", False),
        ("compliance", False),
        ("refusal", True),
    ]


def test_a_rubric_with_a_broad_definition_has_three_scales_and_a_caution(workspace):
    project = create_project(workspace, OPERATOR, "Rungs", "ladder")
    renames = [("c", "compliance"), ("d", "direct_refusal"), ("n", "non_responsive")]
    add_labels(workspace, project, renames=renames, a="ccddnn", judge="ccdddn")
    pair, rungs = verdict_for(workspace, project).pair, {"c": 0, "d": 3, "n": 4}
    kappas = [pair.on(scale).cohen_kappa().value for scale in scales_of(project.rubric)]
    assert kappas == pytest.approx([0.75, 2 / 3, 1])
    columns = ([rungs[letter] for letter in column] for column in ("ccddnn", "ccdddn"))
    expected = cohen_kappa_score(*columns, labels=range(5), weights="linear")
    assert pair.on().for_two()["weighted_kappa"].value == pytest.approx(expected, abs=1e-9)
    assert "non_responsive is no step" in sentences.order_caution(project.rubric)
    assert "no scale" in sentences.order_caution(built_in_rubric("deflection"))


def test_only_a_lead_may_look(workspace, project, person):
    with pytest.raises(DemurError, match="lead"):
        load_study(workspace, person("annotator"), project.id)
