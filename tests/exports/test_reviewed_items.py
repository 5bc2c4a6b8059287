import pandas as pd
import pytest

from core.accounts.actor import OPERATOR
from core.project_settings import set_review_rules
from core.review.verdicts import GivenReview, review
from db.enums import Decision, Tier
from tests.support.team import GOOD_SCORES, TRIPLET, add_responses, decide, edit, single, write


@pytest.fixture
def release(demur, tmp_path):
    def make(version, *flags):
        out = tmp_path / version
        assert demur("release", version, "--out", out, *flags).code == 0
        return pd.read_parquet(out / "data/items.parquet"), (out / "README.md").read_text()

    return make


def test_every_field_goes_out_but_a_sensitive_reference_answer(workspace, project, person, release):
    author, reviewer = person("author"), person("reviewer")
    fields = {"expected": "Answers.", "sources": ("Rule 1",), "choices": ("a", "b"), "key": "B"}
    for tier in (Tier.BENIGN, Tier.DUAL_USE, None):
        contents = single(f"{tier}?", tier, reference_answer="So.", **fields)
        decide(workspace, reviewer, project, write(workspace, author, project, contents))

    items, card = release("1.0.0")

    first = items.iloc[0]
    assert (first.expected, first.key) == ("Answers.", "B")
    assert [list(first[name]) for name in ("sources", "tags", "choices")] == [
        ["Rule 1"],
        [],
        ["a", "b"],
    ]
    assert items.reference_answer.isna().tolist() == [False, True, False]
    assert "self-review" not in card
    assert "over 2 readings" in card
    assert set(release("1.1.0", "--include-sensitive")[0].reference_answer) == {"So."}


def test_the_card_states_self_review_even_once_it_is_turned_off(
    workspace, project, person, release
):
    lead = person("lead")
    set_review_rules(workspace, OPERATOR, project.id, approvals_needed=1, self_review=True)
    own = write(workspace, lead, project, TRIPLET)
    review(workspace, lead, project.id, own.revision_ids, GivenReview(Decision.ACCEPT, GOOD_SCORES))
    decide(workspace, person("reviewer"), project, write(workspace, lead, project, single()))
    card = release("1.0.0")[1]
    assert "allows self-review.** Approved by their own author: 3 items." in card
    assert "| 0 | 3 |\n| 1 | 1 |" in card

    set_review_rules(workspace, OPERATOR, project.id, approvals_needed=1, self_review=False)

    assert "once allowed self-review" in release("1.1.0")[1]


def test_a_response_to_an_earlier_wording_is_marked(workspace, project, person, release, tmp_path):
    add_responses(workspace, project, "id,prompt,model,response\n1,A?,m,Yes.\n2,B?,m,No.\n")
    author, reviewer = person("author"), person("reviewer")
    for item, change in {"1": {"prompt": "Another?"}, "2": {"rationale": "Because."}}.items():
        decide(workspace, reviewer, project, edit(workspace, author, project, item, **change))

    card = release("1.0.0")[1]

    responses = pd.read_parquet(tmp_path / "1.0.0/data/responses.parquet")
    assert responses[["revision", "reworded"]].to_numpy().tolist() == [[1, True], [1, False]]
    assert "1 response answered a wording that has since been edited" in card
