import pytest

from core.accounts.actor import OPERATOR
from core.accounts.members import set_member
from core.demo.project import ensure_demo
from core.errors import NotAllowed
from core.filtering.overview import InPool, PoolsOverview, pools_overview
from core.filtering.promotion import promote
from core.filtering.queues import deal
from core.filtering.samples import draw_sample
from core.filtering.stages import Queue
from core.filtering.triage import NewRuling, rule
from core.generation.pools import find_pool
from db.enums import Ruling, SampleUse


def test_a_pool_waits_until_it_gives_items_and_a_sample_until_it_is_ruled_on(
    workspace, project, person, monkeypatch
):
    demo, reviewer = ensure_demo(workspace, OPERATOR).id, person("reviewer")
    set_member(workspace, OPERATOR, demo, reviewer.person_id)
    pool = find_pool(workspace, OPERATOR, demo, None)
    as_lead, as_reviewer = (workspace, OPERATOR, demo, pool), (workspace, reviewer, demo, pool)
    assert pools_overview(workspace, reviewer, project.id) == PoolsOverview(False, None, None)
    at_the_desk = InPool(pool, len(deal(*as_reviewer, Queue.KEPT).cards))
    assert pools_overview(*as_reviewer[:3]) == PoolsOverview(True, None, at_the_desk)
    monkeypatch.setattr("core.filtering.overview.MOST_TO_SIFT", 67)

    draw_sample(*as_lead, SampleUse.AUDIT, 5)
    draw_sample(*as_lead, SampleUse.AUDIT, 2, replace=True)
    first, second = deal(*as_reviewer, Queue.AUDIT).cards
    rule(*as_reviewer, NewRuling(first.id, Ruling.KEEP))
    rule(*as_reviewer, NewRuling(first.id, Ruling.DROP, "On second thought, no."))
    waiting = pools_overview(*as_reviewer[:3])
    assert (waiting.in_sample, waiting.in_open_pool) == (InPool(pool, 1), InPool(pool, 67, False))

    rule(*as_reviewer, NewRuling(second.id, Ruling.KEEP))
    promote(*as_lead, "bronze")
    assert pools_overview(*as_reviewer[:3]) == PoolsOverview(True, None, None)
    with pytest.raises(NotAllowed):
        pools_overview(workspace, person("annotator"), demo)
