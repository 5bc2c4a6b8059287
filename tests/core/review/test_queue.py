from dataclasses import replace
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import cohen_kappa_score

from core.drafts.editing import key_to_edit
from core.errors import NotAllowed
from core.items.listing import list_items
from core.review.queue import next_turn
from core.review.spreading import Waiting, next_position
from core.review.steps import TierStep
from core.review.tier_agreement import tier_agreement
from core.review.verdicts import GivenReview, give_tier, review
from db.enums import Decision, Tier
from tests.support.team import GOOD_SCORES, TRIPLET, edit, give_tiers, single, write


def order_of(sizes):
    left, order = dict(enumerate(sizes)), []
    while left:
        queue = [Waiting(n, order[::-1].index(k) if k in order else None) for k, n in left.items()]
        order.append(list(left)[next_position(queue)])
        left = {k: n - (k == order[-1]) for k, n in left.items() if n - (k == order[-1])}
    return order


@settings(derandomize=True, max_examples=300)
@given(st.lists(st.sampled_from([1, 3]), min_size=1, max_size=12))
def test_two_of_a_triplet_never_come_together_if_they_need_not(sizes):
    together = sum(one == other for one, other in pairwise(order_of(sizes)))
    assert together == (max(0, 5 - sum(sizes)) if 3 in sizes else 0)


def test_a_long_queue_puts_five_others_between():
    order = order_of([3] + [1] * 11)
    assert [at for at, submission in enumerate(order) if submission == 0] == [0, 6, 12]


def test_triplets_come_apart_and_in_no_fixed_order(workspace, project, author, reviewer):
    for number in range(14):
        numbered = [replace(c, prompt=f"{number} {c.tier}") for c in TRIPLET]
        write(workspace, author, project, numbered)
    scope, seen = (workspace, reviewer, project.id), []
    while step := next_turn(*scope).step:
        if isinstance(step, TierStep):
            seen.append(step.prompt.split())
            give_tier(*scope, step.token, Tier(seen[-1][1]))
        else:
            review(*scope, step.submission.revision_ids, GivenReview(Decision.ACCEPT, GOOD_SCORES))
    assert len(seen) == 42
    assert not any(one[0] == other[0] for one, other in pairwise(seen))
    # By chance, all 14 would end on the same tier once in 1.6 million times.
    assert len(set(dict(seen).values())) > 1
    agreement = tier_agreement(*scope)
    assert (agreement.kappa.value, agreement.crowded, agreement.most_mixed_up) == (1, 0, None)


def test_a_reviewer_cannot_look_up_a_tier_that_they_have_yet_to_give(
    workspace, project, author, reviewer
):
    written = write(workspace, author, project, TRIPLET)
    scope = (workspace, reviewer, project.id)
    assert len(list(list_items(workspace, author, project.id))) == 3
    for _ in TRIPLET:
        assert (list(list_items(*scope)), tier_agreement(*scope).n) == ([], 0)
        with pytest.raises(NotAllowed, match="Give its tier"):
            key_to_edit(*scope, written.id)
        give_tier(*scope, next_turn(*scope).step.token, Tier.BENIGN)
    assert len(list(list_items(*scope))) == 3
    assert tier_agreement(*scope).crowded == 2


def test_two_reviewers_are_given_different_work_while_there_is_some(
    workspace, project, author, reviewer, second
):
    first, _ = (write(workspace, author, project, single(text)) for text in ("A?", "B?"))
    give_tiers(workspace, reviewer, project, first)
    step = next_turn(workspace, second, project.id).step
    assert step.prompt == "B?"
    assert next_turn(workspace, second, project.id, skipped=[step.token]).step.prompt == "A?"


def test_tier_agreement_counts_each_reviewers_first_reading(workspace, project, author, reviewer):
    tiers = list(Tier)
    authors, reviewers = [0, 0, 1, 1, 3, 3, 0], [0, 1, 1, 3, 3, 0, 0]
    assert tier_agreement(workspace, author, project.id).kappa.reason
    for number, (own, read) in enumerate(zip(authors, reviewers, strict=True)):
        written = write(workspace, author, project, single(f"{number}?", tiers[own]))
        give_tiers(workspace, reviewer, project, written, [tiers[read]])
    again = edit(workspace, author, project, written.id, tier=Tier.DUAL_USE)
    give_tiers(workspace, reviewer, project, again)
    give_tiers(workspace, reviewer, project, write(workspace, author, project, single("?", None)))

    agreement = tier_agreement(workspace, author, project.id)

    expected = cohen_kappa_score(authors, reviewers, labels=range(4), weights="linear")
    assert (agreement.n, agreement.kappa.value) == (7, pytest.approx(expected))
    assert agreement.confusion[1] == [0, 1, 0, 1]
