import pytest

from core.errors import Conflict, InvalidInput
from core.filtering.planning import FilterRequest, plan_filter
from core.filtering.starting import cancel_filter, filter_progress, start_filter
from core.generation.templates import save_template, template_versions
from core.models.registry import ModelView, save_model
from core.models.route import Route
from tests.support.generating import sentence


@pytest.fixture
def planted(forge):
    forge.plant(*map(sentence, range(50, 56)))
    forge.server.requests.clear()
    return forge


def test_the_cap_stops_the_scorers_and_what_was_spent_still_counts(planted):
    planted.model("heron", input_price=0, output_price=10_000, parameters={"max_tokens": 7})
    assert plan_filter(*planted.pool, FilterRequest(("heron",))).estimate.at_most == pytest.approx(
        0.42
    )

    stopped = planted.filter("heron", cap=0.15)
    assert "spending cap" in stopped.why_unfinished
    assert sorted(planted.fates()) == ["kept"] * 2 + ["not_scored"] * 4
    assert planted.filter().cost == pytest.approx(0.14)
    ended = planted.filter(cap=0.5)

    assert (ended.why_unfinished, ended.cost) == (None, pytest.approx(0.42))
    assert len(planted.asked) == 6


def test_a_scorer_that_fails_holds_up_no_other_and_is_asked_again(planted):
    planted.server.reply = lambda body: (
        (401, {"error": {"message": "Wrong key."}})
        if body["model"] == "heron"
        else planted.models(body)
    )

    progress = planted.filter("heron", "marten")

    assert progress.why_unfinished.startswith("heron: ")
    assert [(each.scored, each.left) for each in progress.scorers] == [(0, 6), (6, 0)]
    assert planted.fates() == ["not_scored"] * 6
    planted.server.reply = planted.models
    planted.server.requests.clear()
    assert planted.filter().why_unfinished is None
    assert (planted.fates(), len(planted.asked)) == (["kept"] * 6, 6)


def test_an_edited_template_counts_from_the_next_start(planted):
    planted.filter("heron")
    (first,) = template_versions(*planted.scope, "scoring")
    save_template(*planted.scope, "scoring", f"Be strict.\n{first.text}")
    assert planted.fates() == ["kept"] * 6
    planted.models.marks[sentence(50)] = {"realism": 1}

    plan = plan_filter(*planted.pool, FilterRequest())
    planted.filter()

    assert (plan.estimate.calls, len(planted.asked)) == (6, 12)
    assert "scores from version 1 no longer count" in plan.notes[0]
    assert planted.fates() == ["realism", *["kept"] * 5]


def test_an_address_given_for_one_scorer_is_not_used_for_the_next(planted):
    address = {"api_base": planted.server.url}
    planted.work([start_filter(*planted.pool, FilterRequest(("openai/heron",), overrides=address))])

    both = plan_filter(*planted.pool, FilterRequest(("openai/heron", "openai/marten")))

    assert [route.api_base for route in both.routes.values()] == [planted.server.url, None]


@pytest.mark.parametrize("database", ["sqlite"], indirect=True)
def test_a_commands_key_does_not_pass_to_another_model_under_the_same_name(planted):
    save_model(*planted.scope, ModelView("heron", Route("openai/heron")), new=True)
    start_filter(*planted.pool, FilterRequest(("heron",), overrides={"key_variable": "LAB_KEY"}))
    assert plan_filter(*planted.pool, FilterRequest()).routes["heron"].key_variable == "LAB_KEY"

    save_model(*planted.scope, ModelView("heron", Route("groq/heron")), new=False)

    assert plan_filter(*planted.pool, FilterRequest()).routes["heron"].key_variable is None


def test_one_job_at_a_time_and_a_cancelled_one_calls_nothing(planted):
    planted.model("heron")
    ticket = start_filter(*planted.pool, FilterRequest(("heron",)))
    with pytest.raises(Conflict, match="already at work"):
        start_filter(*planted.pool, FilterRequest())

    cancel_filter(*planted.pool)
    planted.work([ticket])

    assert filter_progress(*planted.pool).why_unfinished == "The filter was cancelled."
    assert planted.asked == []
    with pytest.raises(InvalidInput, match="needs prices"):
        planted.filter(cap=1)
