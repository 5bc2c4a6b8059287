from collections import Counter

from core.accounts.actor import OPERATOR
from core.agreement.study import load_study
from core.demo.project import ensure_demo
from core.items.listing import list_items
from core.runs.responses import list_responses
from db.enums import Outcome


def test_the_demo_is_filled_once_and_credits_no_person(workspace):
    project = ensure_demo(workspace, OPERATOR)
    assert ensure_demo(workspace, OPERATOR) == project
    assert project.simulated
    scope = (workspace, OPERATOR, project.id)

    items = list(list_items(*scope))
    assert len(items) == 104
    assert set(Counter(item.triplet for item in items if item.triplet).values()) == {3}

    responses = list(list_responses(*scope))
    assert {response.outcome for response in responses} == set(Outcome) - {Outcome.UNRECORDED}
    assert all(response.model.startswith("fictional-") for response in responses)

    pairs = load_study(*scope).every_pair()
    assert {rater.kind for pair in pairs for rater in (pair.a, pair.b)} == {"model", "rule"}
    assert [(pair.a.name, pair.b.name) for pair in pairs[:2]] == [
        ("markers", "consensus"),
        ("stand-in judge", "consensus"),
    ]
