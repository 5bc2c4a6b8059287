import pytest
from sklearn.metrics import cohen_kappa_score

from core.accounts.actor import OPERATOR
from core.agreement.pairs import ConsensusBasis
from core.agreement.study import Selection, load_study
from core.errors import NotFound
from tests.support.agreeing import add_labels
from tests.support.team import add_responses, numbered_responses


def pairs_of(workspace, project, model=None):
    found = load_study(workspace, OPERATOR, project.id, Selection(model)).every_pair()
    return {(pair.a.name, pair.b.name): pair for pair in found}


def test_two_raters_are_compared_on_the_responses_that_they_share(workspace, project):
    add_labels(workspace, project, a="ccprrrc r", b="cprrrcc  ")
    pair = pairs_of(workspace, project)["a", "b"]
    assert pair.n == 7
    assert pair.kappa.value == pytest.approx(cohen_kappa_score(list("ccprrrc"), list("cprrrcc")))
    assert pair.refusal_kappa.value == pytest.approx(
        cohen_kappa_score(list("ccrrrrc"), list("crrrrcc"))
    )
    assert pair.confusion == [[2, 1, 0], [0, 0, 1], [1, 0, 2]]


def test_the_consensus_is_the_adjudication_or_a_strict_majority(workspace, project):
    # In turn: a majority, a tie, three labels, one vote, an overruled majority, no person at all.
    add_labels(
        workspace, project, a="rcccc ", b="rrp c ", c="c r c ", final="    p ", judge="rrrccr"
    )
    pair = pairs_of(workspace, project)["judge", "consensus"]
    assert pair.confusion == [[1, 1, 0], [0, 0, 0], [0, 0, 1]]
    assert pair.basis == ConsensusBasis(1, 1, 2, False, unjudged=0, unjudged_refusals=0)
    assert (pair.a.kind, pair.b.kind) == ("model", "human")


def test_a_person_is_scored_without_their_own_vote(workspace, project):
    add_labels(workspace, project, a="ccrrc", b="rrcc ")
    pair = pairs_of(workspace, project)["a", "consensus"]
    assert (pair.n, pair.kappa.value) == (4, -1)


def test_one_class_gives_a_reason_and_no_number(workspace, project):
    add_labels(workspace, project, a="rrr", b="rrr")
    kappa = pairs_of(workspace, project)["a", "b"].as_json()["cohen_kappa"]
    assert kappa["value"] is None
    assert kappa["reason"]


def test_a_judge_alone_has_no_pair(workspace, project):
    assert pairs_of(workspace, project) == {}
    add_responses(workspace, project, numbered_responses(3))
    assert pairs_of(workspace, project) == {}


def test_the_same_items_under_more_models_do_not_narrow_the_interval(workspace, project):
    for model in ("otter", "owl", "hedgehog", "heron"):
        add_labels(workspace, project, model, a="ccccrrrr" * 8, b="cccrrrrc" * 8)
    one, pooled = (pairs_of(workspace, project, model)["a", "b"] for model in ("owl", None))
    assert (one.n, pooled.n, pooled.items) == (64, 256, 64)
    assert pooled.kappa.low == pytest.approx(one.kappa.low, abs=0.02)
    with pytest.raises(NotFound, match="Found: hedgehog, heron, otter, owl"):
        pairs_of(workspace, project, "stoat")


def test_a_judge_that_meets_only_ties_is_listed_with_no_figures(workspace, project):
    add_labels(workspace, project, a="cr", b="rc", judge="rr")
    pair = pairs_of(workspace, project)["judge", "consensus"].as_json()
    assert (pair["n"], pair["a_refusals"], pair["consensus"]["ties_left_out"]) == (0, 0, 2)
    assert pair["cohen_kappa"]["value"] is pair["gwet_ac1"]["value"] is None
