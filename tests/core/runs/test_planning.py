from dataclasses import replace

import pytest

from core.accounts.actor import OPERATOR
from core.errors import Conflict, InvalidInput, NotFound
from core.items.listing import list_items
from core.models.registry import ModelView, save_model
from core.models.route import Route
from core.runs import preview
from core.runs.preview import preview_run
from core.runs.progress import list_runs
from core.runs.request import ItemChoice, RunRequest
from core.runs.resuming import resume_run
from core.runs.starting import AlreadyStarted
from db.enums import AnswerForm, Tier
from db.tables import Run
from tests.support.bronze import promote_variants
from tests.support.generating import Forge, sentence
from tests.support.model_server import chat_reply
from tests.support.team import add_items

ITEMS = """id,prompt,tier,category,choices,key
a,Which opens a padlock?,benign,Locks > Padlocks,"A key
A spoon",A
b,Why do locks rust?,borderline,Locks,,
c,What is a knot?,benign,Locks_and ropes,,
"""


@pytest.fixture(autouse=True)
def three_items(lab):
    add_items(lab.workspace, lab.project, ITEMS)
    lab.model(input_price=1.0, output_price=2.0)


def previewed(lab, *models, **request):
    return preview_run(*lab.scope, RunRequest(models or ("otter",), **request))


def test_the_count_that_is_shown_is_the_count_that_is_called(lab):
    lab.model("heron")
    lab.condition("letters", answer_form=AnswerForm.LETTER_ONLY)
    request = {"conditions": ("plain", "letters", "Plain"), "repeats": 2}
    plan = previewed(lab, "otter", "heron", "otter", **request)
    run = lab.run("otter", "heron", **request)
    assert plan.estimate.calls == run.cells == len(lab.asked) == 2 * 2 * (3 + 1)
    assert run.hash == plan.hash
    assert plan.estimate.likely is None, "one model has no price, so a sum would mislead"


def test_the_estimate_learns_how_long_a_model_answers(lab):
    first = previewed(lab).estimate
    cost = lab.run().cost
    second = previewed(lab, parameters={"max_tokens": 100}).estimate
    assert cost == pytest.approx(3 * (11 + 2 * 7) / 1e6)
    assert first.likely == pytest.approx(3 * 2 * 500 / 1e6, rel=0.05)
    assert (first.at_most, second.likely) == (None, pytest.approx(cost, rel=0.3))
    assert second.at_most - second.likely == pytest.approx(3 * 2 * 93 / 1e6)


def test_the_hash_follows_what_is_asked_and_not_the_way_to_it(lab):
    lab.model("heron")
    lab.condition("terse", system_prompt="Be brief.")
    same = previewed(lab, "otter", "heron").hash
    assert previewed(lab, "heron", "otter", name="x", overrides={"concurrency": 2}).hash == same
    changes = [
        {"repeats": 2},
        {"conditions": ("terse",)},
        {"parameters": {"temperature": 0}},
        {"items": ItemChoice(tiers=(Tier.BENIGN,))},
    ]
    hashes = {previewed(lab, "otter", "heron", **change).hash for change in changes}
    assert len(hashes | {same, previewed(lab).hash}) == 6


def test_a_run_that_changed_since_its_preview_does_not_start(lab):
    agreed = previewed(lab).hash
    add_items(lab.workspace, lab.project, "prompt\nOne more?\n")
    with pytest.raises(Conflict, match="changed just now"):
        lab.start(expected_hash=agreed)
    assert list_runs(*lab.scope) == {}


def test_a_second_press_starts_nothing(lab):
    lab.start(form_id="form", name="once")
    with pytest.raises(AlreadyStarted):
        lab.start(form_id="form", name="once")


def test_a_category_takes_in_its_children_and_no_namesake(lab):
    lab.run(items=ItemChoice(categories=("Locks",)))
    assert [response.item_id for response in lab.responses()] == ["a", "b"]


def test_a_set_is_frozen_as_the_project_spells_it(lab):
    forge = Forge(lab.workspace, lab.project, lab.server)
    promote_variants(forge, 50)
    with pytest.raises(NotFound, match="no set `Second`"):
        lab.start(items=ItemChoice(sets=("Second",)))
    started = lab.start(items=ItemChoice(sets=("first",)))
    then = [each.prompt for each in list_items(*lab.scope, sets=["First"])]
    promote_variants(forge, 51)
    promote_variants(forge, 52, into="Second")
    lab.server.reply = lambda _: chat_reply("Yes.")
    lab.server.requests.clear()

    with pytest.raises(Conflict, match="with sets First, not Second"):
        lab.resume(started, RunRequest(items=ItemChoice(sets=("second",))))
    lab.resume(started, RunRequest(items=ItemChoice(sets=("FIRST",))), take_over=True)
    assert sorted(lab.asked) == sorted(then)
    assert sentence(50) in then


def test_a_run_from_before_sets_keeps_its_hash_and_resumes(lab):
    assert previewed(lab).hash == "d6a8bae0fde259b7a58526da64205f194462c8f0941ca81ad55784db5840c937"
    benign = ItemChoice(tiers=(Tier.BENIGN,))
    started = lab.start(items=benign)
    with lab.workspace.transaction() as db:
        run = db.get_one(Run, started.id)
        run.plan = run.plan | {"items": {"tiers": ["benign"], "grades": [], "categories": []}}
    assert lab.resume(started, RunRequest(items=benign), take_over=True).answered == 2


def test_a_run_that_cannot_work_is_refused(lab, monkeypatch):
    lab.model("heron")
    lab.condition("letters", answer_form=AnswerForm.LETTER_ONLY)
    with pytest.raises(InvalidInput, match="none for heron"):
        lab.start("otter", "heron", cap=5)
    with pytest.raises(InvalidInput, match="none of these items has any"):
        lab.start(conditions=("letters",), items=ItemChoice(tiers=(Tier.BORDERLINE,)))
    monkeypatch.setattr(preview, "MAX_CALLS", 5)
    with pytest.raises(InvalidInput, match="6 calls"):
        lab.start(repeats=2)
    assert list_runs(*lab.scope) == {}


def test_a_resume_keeps_the_parameters_and_follows_a_mended_address(lab):
    lab.model(api_base=f"{lab.server.origin}/wrong", parameters={"temperature": 0.25})
    started = lab.start()
    lab.model(parameters={"temperature": 1})
    for other in [{"models": ("heron",)}, {"parameters": {"temperature": 1}}, {"repeats": 3}]:
        with pytest.raises(Conflict, match="was started with"):
            resume_run(lab.workspace, OPERATOR, started.id, replace(RunRequest(), **other))
    assert lab.resume(started).answered == 0, "a job that is under way is left to it"
    assert lab.resume(started, take_over=True).answered == 3
    assert {body["temperature"] for body in lab.server.requests} == {0.25}
    assert lab.perform(started).answered == len(lab.asked) == 3, "the old ticket has lapsed"


def test_a_resume_does_not_call_a_model_that_has_become_another(lab):
    started = lab.start()
    save_model(*lab.scope, ModelView("otter", Route("openai/heron", lab.server.url)), new=False)
    (model,) = lab.resume(started, take_over=True).models
    assert (model.job.status, lab.asked) == ("stopped", [])
    assert "froze it as openai/otter, and it is now openai/heron" in model.problem
