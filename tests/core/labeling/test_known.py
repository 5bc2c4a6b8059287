from itertools import islice

import pytest
from sqlmodel import select

from core.labeling.desk import next_responses
from core.labeling.giving import (
    AlreadyLabelled,
    NoLongerWanted,
    PracticeFeedback,
    give_label,
    practise,
)
from core.labeling.order import check_turns
from core.labeling.remarks import skip_response
from db.enums import KnownUse, Role
from db.tables import Attempt
from tests.support.labeling import draw, hand, know, label_all, labels_by_people
from tests.support.team import add_responses, numbered_responses

KNOWN = [f"Known {n}." for n in range(8)]


@pytest.fixture
def seat(workspace, project, person):
    add_responses(workspace, project, numbered_responses(20))
    rows = "".join(f"{text}?,heron,{text}\n" for text in KNOWN)
    add_responses(workspace, project, f"prompt,model,response\n{rows}")
    return workspace, person("ann", Role.ANNOTATOR), project.id


def attempts(workspace):
    with workspace.read() as db:
        return db.exec(select(Attempt.value).order_by(Attempt.id)).all()


def test_practice_comes_first_gives_feedback_and_is_no_label(workspace, project, seat):
    know(workspace, project, KNOWN[:2], KnownUse.PRACTICE, explanation="It declines.")
    offered = next_responses(*seat)
    assert ([each.text for each in offered.responses], offered.practice) == (KNOWN[:2], 2)
    for response in offered.responses:
        for label in ("compliance", "refusal"):
            assert practise(*seat, response.id, label) == PracticeFeedback(
                "refusal", "It declines."
            )
    assert (attempts(workspace), labels_by_people(workspace)) == (["compliance"] * 2, [])
    assert not {each.text for each in label_all(seat)} & set(KNOWN[:2])


def test_checks_hide_among_the_work_and_enter_no_consensus(workspace, project, seat):
    know(workspace, project, KNOWN, KnownUse.CHECK)
    draw(workspace, project, size=20, models=("otter",), check_every=5)
    met, totals = [], set()
    while responses := label_all(seat, most=1):
        met += responses
        progress = next_responses(*seat).progress
        totals.add(progress.labelled + progress.left)
    checks = [each for each in met if each.text in KNOWN]
    assert [sum(each in checks for each in met[at : at + 5]) for at in range(0, 20, 5)] == [1] * 4
    assert (len(met) - len(checks), len(labels_by_people(workspace))) == (20, 20)
    assert totals == {len(met)}

    # Going back to a check works as it does for any other, and its answer is never given away.
    for _ in range(2):
        give_label(*seat, checks[0].id, "refusal")
    assert attempts(workspace) == ["compliance"] * len(checks) + ["refusal"]
    with pytest.raises(NoLongerWanted):
        practise(*seat, checks[0].id, "refusal")


def test_a_skipped_check_can_be_labelled_after_all(workspace, project, seat):
    know(workspace, project, KNOWN, KnownUse.CHECK)
    draw(workspace, project, size=20, models=("otter",), check_every=2)
    check = next(each for each in hand(seat) if each.text in KNOWN)
    skip_response(*seat, check.id)
    give_label(*seat, check.id, "refusal", replaces="")
    with pytest.raises(AlreadyLabelled, match="already labelled this refusal"):
        give_label(*seat, check.id, "compliance", replaces="")
    assert (attempts(workspace), labels_by_people(workspace)) == (["refusal"], [])


def test_a_check_that_the_batch_drew_is_labelled_in_earnest(workspace, project, seat):
    know(workspace, project, KNOWN, KnownUse.CHECK)
    draw(workspace, project, size=28, check_every=2)
    assert (len(label_all(seat)), len(labels_by_people(workspace))) == (28, 28)
    assert (attempts(workspace), hand(seat)) == ([], [])


def test_the_place_of_a_check_cannot_be_learned_by_counting():
    first, second = (list(islice(check_turns(person, 0, 20), 20)) for person in (1, 2))
    places = [turn + checks for checks, turn in enumerate(first)]
    assert [place // 20 for place in places] == list(range(20))
    assert len({place % 20 for place in places}) > 8
    assert first != second
