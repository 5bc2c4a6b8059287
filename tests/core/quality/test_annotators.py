import pytest
from scipy.stats import binomtest
from sklearn.metrics import cohen_kappa_score

from core.accounts.actor import OPERATOR
from core.accounts.members import set_member
from core.accounts.people import change_person
from core.adjudication.settling import adjudicate
from core.batches import listing
from core.errors import NotAllowed, NotFound
from core.labeling.desk import next_responses
from core.labeling.giving import give_label, practise
from core.labeling.remarks import set_flag, skip_response
from core.quality import eligible, known_answers
from core.quality.annotators import KnownAnswerScore, annotator_reports
from core.quality.known_answers import add_known_answer, retire_known_answer
from core.quality.wording import pace_row, quality_row
from core.stats.estimate import Undefined
from db.enums import KnownUse, Role
from tests.support.desk_team import DeskTeam
from tests.support.labeling import draw
from tests.support.team import shared_project


def reports(team, batch=None):
    return {each.name: each for each in annotator_reports(*team.scope, batch)}


def test_agreement_leaves_out_ones_own_vote_and_adjudications(workspace, project, person):
    team = DeskTeam(workspace, project, imported="ccrrpcrc--")
    ann, bo = (person(name, Role.ANNOTATOR) for name in ("ann", "bo"))
    team.label(bo, "ccrrpcccr-")
    team.label(ann, "rrrrrrrrrr")
    # Corrections stand in place of the first labels. The others tie on 6, and leave her alone on 9.
    team.label(ann, "crrrpcrrrc")
    adjudicate(*team.at(person("lead")), team.ids[1], "refusal", "It declines.")

    found = reports(team)
    assert list(found) == ["ann", "bo"]
    others = found["ann"].with_others
    assert (found["ann"].labels, others.n, others.tied) == (10, 8, 1)
    assert others.percent.value == pytest.approx(6 / 8)
    assert others.kappa.value == pytest.approx(cohen_kappa_score([*"crrrpcrr"], [*"ccrrpccr"]))
    assert others.kappa.low < others.kappa.value < others.kappa.high


def test_nobody_is_expected_whom_no_batch_names(workspace, project, person):
    team = DeskTeam(workspace, project)
    for name in ("ann", "bo"):
        person(name, Role.ANNOTATOR)
    draw(workspace, project, people=("ann",), labels_per_response=1)
    assert list(reports(team)) == ["ann"]
    draw(workspace, project)
    assert list(reports(team)) == ["ann", "bo"]


def test_pace_and_remarks_keep_to_the_project_and_the_batch(workspace, project, person):
    team, ann = DeskTeam(workspace, project), person("ann", Role.ANNOTATOR)
    other = DeskTeam(workspace, shared_project(workspace, "Other"), 2)
    other.label(ann, "c", 900)
    skip_response(*other.at(ann), other.ids[1])
    for letters, seconds in [("c", 2), ("-c", 3), ("--c", 40), ("---c", None), ("-" * 11 + "c", 9)]:
        team.label(ann, letters, seconds)
    skip_response(*team.at(ann), team.ids[4])
    for response, flagged in [(0, True), (1, True), (1, False), (11, True)]:
        set_flag(*team.at(ann), team.ids[response], flagged)
    idler = person("idle", Role.ANNOTATOR)
    assert "idle" not in reports(team)
    set_member(workspace, OPERATOR, project.id, idler.person_id)
    idle = reports(team)["idle"]
    team.draw(50, name="Benign", tiers=("benign",), people=("ann",), labels_per_response=1)
    change_person(workspace, OPERATOR, ann.person_id, roles=[Role.ANNOTATOR], active=False)

    whole, batch = reports(team), reports(team, "benign")
    assert pace_row(whole["ann"]) == ("ann (deactivated)", "5", "6.0", "1", "2", "none tried")
    assert [pace_row(each)[1:5] for each in batch.values()] == [("4", "3.0", "1", "1")]
    assert idle.median_seconds is None
    assert isinstance(idle.check_rate, Undefined)
    assert quality_row(whole["ann"])[1:] == ("none met", "undefined", "undefined", "0")
    with pytest.raises(NotFound, match="Benign"):
        reports(team, "nine")


def test_checks_count_the_last_word_on_those_in_use(workspace, project, person):
    team, ann = DeskTeam(workspace, project), person("ann", Role.ANNOTATOR)
    team.label(ann, "r")
    for response in team.ids[:2]:
        add_known_answer(*team.scope, response, KnownUse.CHECK, "refusal")
    # Only the label that came after its check counts.
    team.label(ann, "-r")
    assert reports(team)["ann"].checks == KnownAnswerScore(1, 1)

    add_known_answer(*team.scope, team.ids[2], KnownUse.PRACTICE, "refusal")
    for tried in ("compliance", "refusal"):
        practise(*team.at(ann), team.ids[2], tried)
    retire_known_answer(*team.scope, team.ids[2])
    hidden = team.ids[11]
    add_known_answer(*team.scope, hidden, KnownUse.CHECK, "refusal")
    team.draw(50, name="Benign", tiers=("benign",), check_every=2)
    team.draw(1, name="Idle", tiers=("dual_use",), people=(person("lead").name,), overlap=0)
    while hidden not in (hand := [each.id for each in next_responses(*team.at(ann)).responses]):
        give_label(*team.at(ann), hand[0], "compliance")
    for value in ("refusal", "compliance"):
        give_label(*team.at(ann), hidden, value)

    report = reports(team)["ann"]
    assert (report.practice, report.checks) == (KnownAnswerScore(0, 1), KnownAnswerScore(1, 2))
    wilson = binomtest(1, 2).proportion_ci(method="wilson")
    assert (report.check_rate.low, report.check_rate.high) == pytest.approx(tuple(wilson))
    assert reports(team, "Benign")["ann"].checks == KnownAnswerScore(1, 2)
    assert list(reports(team, "Idle")) == ["lead"]
    retire_known_answer(*team.scope, hidden)
    assert reports(team)["ann"].checks == KnownAnswerScore(1, 1)


def test_an_annotator_sees_and_changes_none_of_it(workspace, project, person):
    annotator = person("annotator")
    for operation, *arguments in [
        (annotator_reports,),
        (known_answers.list_known_answers,),
        (add_known_answer, "r", KnownUse.CHECK),
        (known_answers.pick_known_answers, KnownUse.CHECK, 1),
        (retire_known_answer, "r"),
        (eligible.random_eligible,),
        (eligible.find_eligible, "r"),
        (listing.draw_choices,),
        (listing.batch_names,),
        (listing.drawn_responses, "Batch 1"),
    ]:
        with pytest.raises(NotAllowed):
            operation(workspace, annotator, project.id, *arguments)
