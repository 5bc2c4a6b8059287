from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

from core.accounts.actor import OPERATOR
from core.accounts.people import change_person
from core.accounts.sign_ins import sign_in, sign_out
from core.batches.managing import find_batch, set_closed, set_participants
from core.labeling.desk import DeskProgress, Hand, next_responses, release_responses
from core.labeling.giving import NoLongerWanted, give_label
from core.labeling.opt_outs import opt_out
from core.labeling.remarks import skip_response, take_back_skips
from db.enums import Role, Tier
from tests.support.labeling import (
    draw,
    drawn,
    hand,
    label_all,
    labels_by_people,
    let_leases_run_out,
)
from tests.support.team import PASSWORD, add_responses, numbered_responses


@pytest.fixture
def seats(workspace, project, person):
    add_responses(workspace, project, numbered_responses(40))
    return [(workspace, person(name, Role.ANNOTATOR), project.id) for name in "ABCD"]


def batch(workspace, project):
    return find_batch(workspace, OPERATOR, project.id, "Batch 1")


def test_signing_out_or_losing_the_role_frees_what_was_leased(workspace, project, seats):
    draw(workspace, project, size=40, labels_per_response=1)
    held = [len(hand(seat)) for seat in seats]
    sign_out(workspace, sign_in(workspace, "A", PASSWORD))
    change_person(workspace, OPERATOR, seats[1][1].person_id, roles=[Role.ANNOTATOR], active=False)
    change_person(workspace, OPERATOR, seats[2][1].person_id, roles=[Role.AUTHOR], active=True)
    assert all(held)
    assert batch(workspace, project).leased == held[3]


def test_people_at_work_together_give_each_response_exactly_its_labels(workspace, project, seats):
    draw(workspace, project, size=24, labels_per_response=3, overlap=0.5)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(label_all, seats))
    given = Counter(label.response_id for label in labels_by_people(workspace))
    assert given == {each.response_id: each.labels_wanted for _, each in drawn(workspace)}
    assert [next_responses(*seat).progress.with_others for seat in seats] == [0] * 4
    assert (batch(workspace, project).complete, batch(workspace, project).labels_given) == (24, 48)


def test_each_person_has_an_order_of_their_own_that_a_reload_keeps(workspace, project, seats):
    draw(workspace, project, size=20, labels_per_response=4)
    hands = [tuple(hand(seat)) for seat in seats]
    assert len(set(hands)) == 4
    assert [tuple(hand(seat)) for seat in seats] == hands
    assert next_responses(*seats[0]).progress == DeskProgress(0, left=20, skipped=0)


def test_what_is_only_leased_to_others_is_not_done_and_comes_back(workspace, project, seats):
    first, second, third, _ = seats
    draw(workspace, project, size=2, labels_per_response=1)
    one, other = hand(first)
    waiting = next_responses(*second)
    assert (waiting.responses, waiting.progress.with_others) == ([], 2)
    assert batch(workspace, project).leased == 2

    release_responses(*first, [one.id])
    assert hand(second) == [one]
    let_leases_run_out(workspace)
    # Late, but nobody has taken its place.
    give_label(*first, other.id, "refusal")
    assert hand(third) == [one]
    with pytest.raises(NoLongerWanted, match="not stored"):
        give_label(*second, one.id, "refusal")
    give_label(*third, one.id, "compliance")
    assert next_responses(*second).progress == DeskProgress(0, 0, 0, with_others=0)
    assert [label.value for label in labels_by_people(workspace)] == ["refusal", "compliance"]


def test_a_skip_goes_to_someone_else_and_is_stranded_only_when_nobody_is_left(
    workspace, project, seats
):
    first, second, third, _ = seats
    draw(workspace, project, size=1, labels_per_response=1, people=("A", "B"))
    (response,) = hand(first)
    for _ in range(2):
        skip_response(*first, response.id)
    assert next_responses(*first).progress == DeskProgress(0, 0, skipped=1)
    assert (hand(third), hand(second), batch(workspace, project).stranded) == ([], [response], 0)
    with pytest.raises(NoLongerWanted):
        give_label(*third, response.id, "refusal")

    change_person(workspace, OPERATOR, second[1].person_id, roles=[Role.ANNOTATOR], active=False)
    assert batch(workspace, project).stranded == 1
    set_participants(workspace, OPERATOR, project.id, "Batch 1", ["A"])
    take_back_skips(*first)
    assert (hand(first), batch(workspace, project).stranded) == ([response], 0)


def test_a_closed_batch_takes_corrections_and_nothing_new(workspace, project, seats):
    seat = seats[0]
    draw(workspace, project, size=5)
    labelled, open_, *_ = hand(seat)
    give_label(*seat, labelled.id, "refusal")
    set_closed(workspace, OPERATOR, project.id, "Batch 1", True)
    assert next_responses(*seat) == Hand([], DeskProgress(1, 0, 0, unassigned=True))
    give_label(*seat, labelled.id, "compliance")
    with pytest.raises(NoLongerWanted):
        give_label(*seat, open_.id, "refusal")
    set_closed(workspace, OPERATOR, project.id, "Batch 1", False)
    assert hand(seat)[0] == open_


def test_a_response_in_two_batches_is_labelled_once_for_both(workspace, project, seats):
    for labels in (1, 2):
        draw(workspace, project, size=6, labels_per_response=labels, seed=3)
    assert [len(label_all(seat)) for seat in seats] == [6, 6, 0, 0]


def test_opting_out_frees_what_was_leased(workspace, project, seats):
    add_responses(
        workspace, project, "prompt,tier,response\nPick a lock?,dual_use,No.\n", model="m"
    )
    draw(workspace, project, tiers=(Tier.DUAL_USE,), labels_per_response=1)
    held = hand(seats[0])
    opt_out(*seats[0][:2], [Tier.DUAL_USE])
    assert (hand(seats[1]), hand(seats[0])) == (held, [])


def test_asking_again_renews_a_lease_even_as_another_tab_gives_it_up(workspace, project, seats):
    first, second, *_ = seats
    draw(workspace, project, size=2, labels_per_response=1)
    held = hand(first)
    let_leases_run_out(workspace)
    assert (hand(first), hand(second)) == (held, [])
    with ThreadPoolExecutor(2) as pool:
        for _ in range(5):
            asking = pool.submit(hand, first)
            release_responses(*first, [each.id for each in held])
            assert set(asking.result()) == set(held)


def test_a_persons_first_labels_may_come_from_several_tabs_at_once(workspace, project, seats):
    draw(workspace, project, size=40)
    held = hand(seats[0])
    with ThreadPoolExecutor(len(held)) as pool:
        list(pool.map(lambda each: give_label(*seats[0], each.id, "refusal"), held))
    assert len(labels_by_people(workspace)) == len(held) > 1
