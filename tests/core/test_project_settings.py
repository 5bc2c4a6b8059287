import pytest

from core.accounts.actor import OPERATOR
from core.errors import Conflict, InvalidInput, NotAllowed
from core.items.listing import list_items
from core.items.tiers import MEANINGS
from core.project_settings import reviewer_shortage, set_guidance, set_review_rules
from db.enums import ItemStatus, Role, Tier
from tests.support.team import TRIPLET, decide, single, write


@pytest.fixture
def scope(workspace, project):
    return workspace, OPERATOR, project.id


def test_asking_for_fewer_approvals_decides_what_has_enough(workspace, project, person, scope):
    author = person("author")
    set_review_rules(*scope, approvals_needed=2, self_review=False)
    decide(workspace, person("reviewer"), project, write(workspace, author, project, TRIPLET))
    write(workspace, author, project, single())
    assert {item.status for item in list_items(*scope)} == {ItemStatus.IN_REVIEW}
    for approvals in (1, 3):
        set_review_rules(*scope, approvals_needed=approvals, self_review=False)
        statuses = [item.status for item in list_items(*scope)]
        assert statuses == [ItemStatus.ACCEPTED] * 3 + [ItemStatus.IN_REVIEW]


def test_too_few_reviewers_get_a_warning(person, scope):
    person("both", Role.LEAD, Role.REVIEWER)
    person("author")
    assert "allow self-review" in reviewer_shortage(*scope)
    set_review_rules(*scope, approvals_needed=1, self_review=True)
    assert reviewer_shortage(*scope) is None
    set_review_rules(*scope, approvals_needed=2, self_review=True)
    assert "2 approvals, and 1 person can review" in reviewer_shortage(*scope)


def test_a_blank_meaning_gets_the_default(scope):
    set_guidance(*scope, guidelines="", tier_meanings=dict.fromkeys(Tier, "غرض مشروع"))
    saved = set_guidance(*scope, guidelines="One.\r\n\r\nTwo.\n", tier_meanings={Tier.BENIGN: " "})
    assert saved.guidelines == "One.\n\nTwo."
    assert saved.tier_meanings[Tier.BENIGN] == MEANINGS[Tier.BENIGN]
    assert saved.tier_meanings[Tier.DUAL_USE] == "غرض مشروع"


def test_two_leads_clash_only_on_the_same_setting(project, scope):
    seen = {"seen": project}
    set_guidance(*scope, guidelines="Mine.", tier_meanings=project.tier_meanings, **seen)
    set_guidance(*scope, guidelines=project.guidelines, tier_meanings={Tier.BENIGN: "OK."}, **seen)
    with pytest.raises(Conflict, match="the guidelines"):
        set_guidance(*scope, guidelines="Yours.", tier_meanings={}, **seen)
    set_review_rules(*scope, approvals_needed=2, self_review=False, **seen)
    with pytest.raises(Conflict, match="approvals"):
        set_review_rules(*scope, approvals_needed=3, self_review=False, **seen)
    now = set_review_rules(*scope, approvals_needed=1, self_review=True, **seen)
    assert (now.guidelines, now.tier_meanings[Tier.BENIGN]) == ("Mine.", "OK.")
    assert (now.approvals_needed, now.self_review) == (2, True)


def test_values_out_of_range_are_refused(scope):
    for approvals in (0, 6):
        with pytest.raises(InvalidInput, match="1 to 5"):
            set_review_rules(*scope, approvals_needed=approvals, self_review=False)
    with pytest.raises(InvalidInput, match="Shorten the guidelines"):
        set_guidance(*scope, guidelines="x" * 20_001, tier_meanings={})


def test_only_a_lead_may(workspace, project, person):
    scope = (workspace, person("expert", Role.AUTHOR, Role.REVIEWER), project.id)
    with pytest.raises(NotAllowed):
        set_review_rules(*scope, approvals_needed=1, self_review=True)
    with pytest.raises(NotAllowed):
        set_guidance(*scope, guidelines="", tier_meanings={})
    with pytest.raises(NotAllowed):
        reviewer_shortage(*scope)
