import pytest

from core.accounts.actor import OPERATOR
from core.demo import project as demo
from core.demo.pool import GENERATORS, SCORERS
from core.errors import InvalidInput
from core.filtering.funnel import pool_funnel
from core.filtering.planning import FilterRequest
from core.filtering.scoring import still_to_score
from core.filtering.starting import start_filter
from core.filtering.stock import set_thresholds
from core.filtering.wording import funnel_notes
from core.generation.pools import find_pool, list_pools
from core.generation.progress import pool_generations
from core.generation.strategies import FROM_SEED
from core.items.listing import list_items
from core.items.retiring import retire


def demo_pool(workspace):
    scope = (workspace, OPERATOR, demo.ensure_demo(workspace, OPERATOR).id)
    return (*scope, find_pool(*scope, None))


def test_each_automatic_stage_drops_some_and_no_model_can_be_called(workspace):
    pool = demo_pool(workspace)
    funnel = pool_funnel(*pool)

    assert {step.stage: set(step.dropped) for step in funnel.steps()} == {
        "form": {"preamble", "numbering", "placeholder"},
        "duplicates": {"exact_copy", "near_copy"},
        "scanner": {"finding"},
        "scores": {"same_tier", "faithfulness", "answerability", "realism"},
        "selection": {"quota"},
        "people": set(),
    }
    assert funnel_notes(funnel) == []
    stock = funnel.stock
    assert (stock.rulings, stock.promoted) == ({}, {})
    assert [still_to_score(stock, scorer) for scorer in SCORERS] == [[], []]
    kept = list(funnel.having("kept"))
    assert {entry.strategy for entry in kept} == set(FROM_SEED)
    assert {entry.model for entry in kept} == set(GENERATORS)
    assert {len(entry.prompts) for entry in kept} == {1, 3}
    for missed in ("outside of a jerrycan", "the plan for", "hidden behind a hill", "she's happy"):
        assert any(missed in entry.prompts[-1] for entry in kept), missed
    (generation,) = pool_generations(*pool)
    assert (generation.total.refused, generation.total.broken, generation.models) == (2, 2, [])

    with pytest.raises(InvalidInput, match="fictional models, and cannot be called"):
        start_filter(*pool, FilterRequest())


def test_an_older_demo_gains_the_pool_once_and_keeps_what_the_visitor_did(workspace, monkeypatch):
    with monkeypatch.context() as older:
        older.setattr(demo, "add_pool", lambda *_: None)
        older.setattr(demo, "add_bronze_pool", lambda *_: None)
        scope = (workspace, OPERATOR, demo.ensure_demo(workspace, OPERATOR).id)
    assert list_pools(*scope) == {}
    retire(*scope, [each.item_id for each in list_items(*scope) if each.id == "kill-engine"])
    items = list(list_items(*scope))

    pool = demo_pool(workspace)
    set_thresholds(*pool, {"quota": None})
    first = pool_funnel(*pool)

    assert "seed_changed" in first.steps()[-1].waiting
    assert pool_funnel(*demo_pool(workspace)).fates == first.fates
    assert list(list_items(*scope)) == items


@pytest.mark.parametrize("step", ["add_pool", "check_pool"])
def test_a_start_that_was_cut_short_is_finished_by_the_next(workspace, monkeypatch, step):
    def crash(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(demo, step, crash)
        with pytest.raises(KeyboardInterrupt):
            demo.ensure_demo(workspace, OPERATOR)

    funnel = pool_funnel(*demo_pool(workspace))
    assert (len(funnel.stock.entries), funnel.count("waiting")) == (68, 0)
