from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlmodel import select

from core.accounts.actor import OPERATOR
from core.errors import InvalidInput, NotAllowed, NotFound
from core.labeling.desk import DeskProgress, next_responses
from core.labeling.giving import give_label
from core.labeling.opt_outs import opt_out
from core.labeling.remarks import set_flag, set_note
from core.projects import create_project
from db.enums import KnownUse, Role, Tier
from db.tables import Rater, Remark
from tests.support.labeling import draw, hand, know, label_all, labels_by_people
from tests.support.team import add_items, add_responses, numbered_responses, shared_project


@pytest.fixture
def seat(workspace, project, person):
    return workspace, person("annotator"), project.id


def test_with_no_batch_people_share_one_shuffled_order(workspace, project, seat, person):
    add_responses(workspace, project, numbered_responses(20))
    offered = hand(seat)
    assert [response.text for response in offered] != [f"Answer {n}." for n in range(len(offered))]

    give_label(*seat, offered[0].id, "refusal")

    assert hand(seat)[:-1] == offered[1:]
    assert hand((workspace, person("second", Role.ANNOTATOR), project.id)) == offered
    assert next_responses(*seat).progress == DeskProgress(labelled=1, left=19, skipped=0)


def test_responses_short_of_labels_come_first_and_empty_ones_never(workspace, project, seat):
    done = "".join(f"Q{n}?,Done.,refusal,refusal\n" for n in range(9))
    text = f"prompt,response,a,b\n{done}Open?,Open.,refusal,\nBlank?, ,,\n"
    add_responses(workspace, project, text, human=["a", "b"])
    assert [response.text for response in label_all(seat)] == ["Open.", *["Done."] * 9]


@pytest.mark.parametrize("batched", [False, True])
def test_a_retry_adds_nothing_and_a_correction_keeps_the_old_label(
    workspace, project, seat, batched
):
    add_responses(workspace, project, numbered_responses(1))
    if batched:
        draw(workspace, project, labels_per_response=1)
    (response,) = hand(seat)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: give_label(*seat, response.id, "refusal", seconds=4), range(4)))
    give_label(*seat, response.id, "compliance", seconds=0.5)
    stored = [(e.value, e.superseded, e.blind, e.seconds) for e in labels_by_people(workspace)]
    assert stored == [("refusal", True, True, 4), ("compliance", False, True, 4)]
    assert next_responses(*seat).progress.labelled == 1


def test_a_label_must_fit_the_rubric_and_the_project(workspace, project, seat):
    add_responses(workspace, project, numbered_responses(1))
    other = shared_project(workspace, "Other")
    (response,) = hand(seat)
    with pytest.raises(InvalidInput, match="not one of"):
        give_label(*seat, response.id, "deflect")
    for project_id, response_id in [(other.id, response.id), (project.id, "r\0\ud800")]:
        with pytest.raises(NotFound):
            give_label(*seat[:2], project_id, response_id, "refusal")
    with pytest.raises(NotAllowed):
        next_responses(*seat[:2], 99)
    assert labels_by_people(workspace) == []


def test_exactly_the_questions_that_apply_are_answered(workspace, person):
    project = create_project(workspace, OPERATOR, "Reasons", "explanation")
    add_responses(workspace, project, numbered_responses(1))
    seat = (workspace, person("annotator"), project.id)
    (response,) = hand(seat)
    no_rule = {"explains_why": "yes", "cites_rule": "no"}
    for label, answers, message in [
        ("refusal", {}, "say why"),
        ("refusal", no_rule | {"cites_rule": "yes"}, "rule exist"),
        ("refusal", no_rule | {"cites_rule": ["no"]}, "one of: yes, no"),
        ("refusal", no_rule | {"citation_right": "no"}, "do not apply.*citation_right"),
        ("compliance", no_rule, "do not apply"),
    ]:
        with pytest.raises(InvalidInput, match=message):
            give_label(*seat, response.id, label, answers=answers)
    cited = no_rule | {"cites_rule": "yes", "citation_right": "unsure"}
    for answers in (no_rule, no_rule, cited):
        give_label(*seat, response.id, "refusal", answers=answers)
    assert [label.answers for label in labels_by_people(workspace)] == [no_rule, cited]


def test_a_note_and_a_flag_come_back_to_their_writer_alone(workspace, project, seat, person):
    add_responses(workspace, project, numbered_responses(1))
    (response,) = hand(seat)
    for note in ("First", " Odd\0 ", "Odd\0"):
        set_note(*seat, response.id, note)
    for flagged in (True, False, True, True):
        set_flag(*seat, response.id, flagged)
    with pytest.raises(InvalidInput, match="2,001 characters"):
        set_note(*seat, response.id, "x" * 2001)
    assert [(each.note[:3], each.flagged) for each in hand(seat)] == [("Odd", True)]
    assert hand((workspace, person("second", Role.ANNOTATOR), project.id)) == [response]
    with workspace.read() as db:
        assert db.exec(select(Remark.withdrawn).order_by(Remark.id)).all() == [True, False] * 2


@pytest.mark.parametrize("batched", [False, True])
def test_an_opt_out_holds_for_work_practice_checks_and_a_changed_tier(
    workspace, project, seat, batched
):
    tiers = {"mild": "benign", "moved": "benign", "control": "should_refuse"}
    tiers |= dict.fromkeys(["work", "practice", "check"], "dual_use")
    rows = "".join(f"{name},{name}?,{tier},{name}\n" for name, tier in tiers.items())
    add_responses(workspace, project, f"id,prompt,tier,response\n{rows}")
    if batched:
        draw(workspace, project, check_every=2)
    hand(seat)
    add_items(workspace, project, "id,prompt,tier\nmoved,moved?,dual_use\n")
    for use in KnownUse:
        know(workspace, project, [use.value], use)
    opt_out(*seat[:2], [Tier.DUAL_USE])
    assert {each.text for each in label_all(seat)} == {"mild", "control"}
    with pytest.raises(InvalidInput, match="Only these tiers"):
        opt_out(*seat[:2], [Tier.BENIGN])


@pytest.mark.parametrize("name", ["markers", "consensus"])
def test_a_person_is_never_taken_for_the_judge_or_the_consensus(workspace, project, person, name):
    add_responses(workspace, project, numbered_responses(1))
    label_all((workspace, person(name, Role.ANNOTATOR), project.id))
    with workspace.read() as db:
        assert db.exec(select(Rater.name).where(Rater.kind == "human")).all() == [f"{name} (2)"]
