"""Which labels a figure rests on, once there are batches."""

import pytest
from sklearn.metrics import cohen_kappa_score
from sqlmodel import select

from core.accounts.actor import OPERATOR
from core.agreement.basis_wording import describe_footing
from core.agreement.footing import FootingKind
from core.agreement.gaps import gaps_of
from core.agreement.groups import groups_of
from core.agreement.questions import answers_of
from core.agreement.subjects import GroupBy
from core.errors import InvalidInput
from core.judges.report import judge_report
from core.judges.wording import describe_agreement, kappa_in_brief
from core.labeling.giving import give_label
from core.labeling.remarks import skip_response
from core.projects import create_project
from core.rates.project import RateQuestion, project_rates
from db.enums import Role
from db.tables import Draw, Response
from exports.release.folder import release_to_folder
from tests.support.agreeing import (
    PLAIN,
    add_answers,
    add_labels,
    draw_by_markers,
    study_of,
    true_label,
)
from tests.support.databases import ONE_DATABASE
from tests.support.labeling import draw, drawn, hand, label_all


@pytest.fixture
def seat(workspace, project, person):
    return workspace, person("annotator"), project.id


def markers_pair(workspace, project, **selection):
    study = study_of(workspace, project, **selection)
    return study.pair(study.rater("markers"), study.consensus)


def weighted_by_hand(draws):
    return cohen_kappa_score(
        ["refusal" if text == PLAIN else "compliance" for text, _ in draws],
        [true_label(text) for text, _ in draws],
        sample_weight=[1 / row.probability for _, row in draws],
    )


def test_a_stratified_batch_is_weighted_back_wherever_its_kappa_is_shown(
    workspace, project, seat, tmp_path
):
    add_answers(workspace, project)
    add_labels(workspace, project, "owl", picked="rrrc", judge="cccc")
    draw_by_markers(workspace, project)
    label_all(seat, true_label)
    expected = weighted_by_hand(drawn(workspace))

    pair = markers_pair(workspace, project)
    assert (pair.n, pair.kappa.value) == (30, pytest.approx(expected, abs=1e-9))
    assert (pair.refusals[0], pair.refusal_shares[0]) == (15, pytest.approx(0.1))
    assert "weighted back to the 200 responses" in describe_footing(pair.footing)
    assert markers_pair(workspace, project, all_labels=True).kappa.value > expected + 0.05

    report = judge_report(workspace, OPERATOR, project.id, "markers")
    assert report.agreement.kappa == pair.kappa
    assert kappa_in_brief(report).endswith("n = 30, weighted back")
    assert "weighted back" in describe_agreement(report)

    release_to_folder(workspace, OPERATOR, project.id, "1.0.0", tmp_path / "out")
    card = (tmp_path / "out" / "README.md").read_text()
    assert f"| markers | consensus | 30 | {expected:.4f} (" in card
    assert "), weighted back (200 responses) |" in card
    assert "), not a drawn sample |" in card

    study = study_of(workspace, project)
    for by, names in [("tier", ["benign", "dual_use"]), ("category", ["Locks 0", "Locks 1"])]:
        groups = groups_of(study, pair, GroupBy(by))
        assert [group.name for group in groups][:2] == names
        assert sum(group.pair.n for group in groups) == 30


@ONE_DATABASE
def test_a_model_keeps_the_weights_that_it_has_in_the_whole_batch(workspace, project, seat):
    for model in ("otter", "owl"):
        add_answers(workspace, project, model)
    draw_by_markers(workspace, project, size=40)
    label_all(seat, true_label)
    study = study_of(workspace, project)
    otter, _ = groups_of(study, markers_pair(workspace, project), GroupBy.MODEL)
    own = [(text, row) for text, row in drawn(workspace) if row.response_id <= 200]
    assert otter.pair.kappa.value == pytest.approx(weighted_by_hand(own), abs=1e-9)
    assert markers_pair(workspace, project, model="otter").kappa == otter.pair.kappa


@ONE_DATABASE
def test_labels_outside_the_batch_count_only_until_it_has_some(workspace, project, seat):
    add_answers(workspace, project, "otter", labelled=60)
    add_answers(workspace, project, "owl")
    name = draw(workspace, project, size=20, models=("owl",), labels_per_response=1, seed=1)
    assert markers_pair(workspace, project).footing.kind is FootingKind.UNDRAWN
    assert markers_pair(workspace, project, all_labels=True).footing.kind is FootingKind.ALL
    with pytest.raises(InvalidInput, match="Nobody has labelled"):
        study_of(workspace, project, batch=name)

    label_all(seat, true_label, most=3)
    pair = markers_pair(workspace, project)
    assert (pair.n, pair.footing.kind) == (63, FootingKind.UNDRAWN)
    assert markers_pair(workspace, project, batch=name).n == 3

    label_all(seat, true_label)
    pair = markers_pair(workspace, project)
    assert (pair.n, pair.footing.kind, pair.footing.outside) == (20, FootingKind.DRAWN, 60)
    assert markers_pair(workspace, project, model="otter").footing.kind is FootingKind.UNDRAWN
    assert markers_pair(workspace, project, all_labels=True).n == 80


@ONE_DATABASE
def test_a_stratum_that_nobody_has_labelled_is_not_claimed(workspace, project, seat):
    add_answers(workspace, project)
    draw_by_markers(workspace, project)
    while responses := hand(seat):
        if (response := responses[0]).text == PLAIN:
            give_label(*seat, response.id, "refusal")
        else:
            skip_response(*seat, response.id)
    assert "180 of those are in strata" in describe_footing(
        markers_pair(workspace, project).footing
    )


@ONE_DATABASE
@pytest.mark.parametrize("lost_by", ["skips", "ties"])
def test_what_one_stratum_loses_does_not_shift_weight_to_another(
    workspace, project, seat, person, lost_by
):
    add_answers(workspace, project)
    draw_by_markers(workspace, project, labels_per_response=2)
    other = workspace, person("other", Role.ANNOTATOR), project.id
    hard = set()
    for each in (seat, other):
        while responses := hand(each):
            response = responses[0]
            if response.text == PLAIN and len(hard) < 9:
                hard.add(response.id)
            if response.id not in hard:
                give_label(*each, response.id, true_label(response.text))
            elif lost_by == "skips":
                skip_response(*each, response.id)
            else:
                give_label(*each, response.id, "refusal" if each is seat else "compliance")
    pair = markers_pair(workspace, project)
    rates = project_rates(workspace, OPERATOR, project.id, RateQuestion()).overall.rates
    assert pair.n == 21
    assert pair.refusal_shares == pytest.approx((0.1, rates.human_only.value), abs=1e-9)


@ONE_DATABASE
def test_raters_who_cover_everything_need_no_sample(workspace, project, seat):
    add_answers(workspace, project, labelled=200)
    draw_by_markers(workspace, project, labels_per_response=2)
    label_all(seat, true_label)
    kinds = {
        (pair.a.name, pair.b.name): (pair.n, pair.footing.kind)
        for pair in study_of(workspace, project).every_pair()
    }
    assert kinds["markers", "consensus"] == kinds["markers", "early"] == (200, FootingKind.WHOLE)
    assert kinds["early", "annotator"] == (30, FootingKind.WEIGHTED)


def test_two_judges_are_compared_on_all_that_they_share(workspace, project):
    add_labels(workspace, project, a="cr    ", judge="crcrcr", judge2="crcrr ")
    study = study_of(workspace, project)
    pairs = {(pair.a.name, pair.b.name): pair.n for pair in study.every_pair()}
    assert (pairs["judge", "judge2"], pairs["judge", "consensus"]) == (5, 2)
    assert study.pair(*study.judges).confusion == [[2, 0, 1], [0, 0, 0], [0, 0, 2]]


def test_many_responses_are_read_as_few_are(workspace, project, monkeypatch):
    for model in ("otter", "owl"):
        add_answers(workspace, project, model, labelled=40)
    few = markers_pair(workspace, project, model="owl").as_json()
    monkeypatch.setattr("core.agreement.subjects._MOST_ASKED_BY_ID", 0)
    assert markers_pair(workspace, project, model="owl").as_json() == few


def test_a_skipped_response_leaves_bounds_by_its_weight(workspace, project, seat):
    add_answers(workspace, project)
    draw_by_markers(workspace, project)
    label_all(seat, true_label, most=29)
    (last,) = hand(seat)
    skip_response(*seat, last.id)
    gaps = gaps_of(study_of(workspace, project), markers_pair(workspace, project))
    assert (gaps.skipped, gaps.passed_over) == (1, 1)
    weight = (20 if last.text == PLAIN else 180) / 15
    assert gaps.bounds[1] - gaps.bounds[0] == pytest.approx(weight / 200)


def test_answers_to_extra_questions_are_counted_and_compared(workspace, person):
    project = create_project(workspace, OPERATOR, "Reasons", "explanation")
    add_answers(workspace, project)
    draw(workspace, project, size=4, seed=1)
    seats = [(workspace, person(name, Role.ANNOTATOR), project.id) for name in "ab"]
    with workspace.read() as db:
        responses = db.exec(select(Response.public_id).join(Draw)).all()
    for seat, said in zip(seats, (["yes", "yes", "no", "no"], ["yes", "no", "no"]), strict=True):
        for response, answer in zip(responses, said, strict=False):
            answers = {"explains_why": answer, "cites_rule": "no"}
            give_label(*seat, response, "refusal", answers=answers)
    why, _, right = answers_of(study_of(workspace, project))
    assert (why.counts, why.shares["yes"], why.n) == ({"yes": 3, "no": 4}, 1.5 / 4, 3)
    assert why.measures["percent_agreement"].value == pytest.approx(2 / 3)
    assert (right.n, right.shares["yes"]) == (0, None)
