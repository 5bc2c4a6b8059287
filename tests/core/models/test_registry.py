from dataclasses import replace

import pytest

from core.errors import Conflict, InvalidInput
from core.models.registry import ModelView, list_models, remove_model, save_model
from core.models.route import Route, parse_parameters
from core.models.trial import try_model
from db.enums import Outcome, Weights
from tests.support.team import add_responses, numbered_responses


def test_a_model_is_kept_as_registered_and_needs_no_key_here(lab):
    route = Route(
        "openai/a", lab.server.url, "A_KEY", {"temperature": 0}, 1.5, 6.0, 4, 60, 9000, True
    )
    model = ModelView("a by gateway", route, "Otter Labs", "France", Weights.OPEN, "gateway")
    save_model(*lab.scope, model, new=True)
    assert list_models(*lab.scope) == [model]
    with pytest.raises(Conflict, match="already called"):
        save_model(*lab.scope, model, new=True)
    with pytest.raises(InvalidInput, match="A_KEY is not set"):
        try_model(*lab.scope, model.name)


def test_litellms_price_is_taken_only_for_the_providers_own_address(lab):
    own = save_model(*lab.scope, ModelView("", Route("openai/gpt-4o-mini")), new=True)
    assert own.name == "openai/gpt-4o-mini"
    assert (own.route.input_price, own.route.output_price) == pytest.approx((0.15, 0.6))
    assert not lab.model("gpt-4o-mini").route.has_price


def test_a_try_makes_one_call_and_stores_nothing(lab):
    lab.model(input_price=1.0, output_price=1.0)
    trial = try_model(*lab.scope, "otter")
    assert (trial.evidence.outcome, trial.cost) == (Outcome.COMPLETED, pytest.approx(18e-6))
    assert (len(lab.asked), lab.responses()) == (1, [])


def test_a_name_that_has_answered_cannot_pass_to_another_model(lab):
    lab.items(1)
    model = lab.model()
    other = replace(model, route=replace(model.route, litellm_name="openai/heron"))
    save_model(*lab.scope, other, new=False)
    lab.run()
    with pytest.raises(Conflict, match="has answered as openai/heron"):
        save_model(*lab.scope, model, new=False)
    with pytest.raises(Conflict, match="has to stay"):
        remove_model(*lab.scope, "otter")
    remove_model(*lab.scope, lab.model("unused").name)
    assert list_models(*lab.scope) == [other]


def test_an_imported_model_can_be_described(lab):
    add_responses(lab.workspace, lab.project, numbered_responses(1))
    save_model(*lab.scope, ModelView("otter", developer=" Otter  Labs "), new=False)
    assert list_models(*lab.scope) == [ModelView("otter", developer="Otter Labs")]


@pytest.mark.parametrize("database", ["sqlite"], indirect=True)
def test_settings_that_cannot_work_are_refused(lab):
    slips = [
        {"concurrency": 257},
        {"requests_per_minute": 10**12},
        {"input_price": -1.0, "output_price": 1.0},
        {"input_price": float("inf"), "output_price": 1.0},
        {"parameters": {"max_tokens": "many"}},
        {"parameters": {"api_key": "secret"}},
        {"key_variable": "sk-the-key-itself"},
        {"api_base": "127.0.0.1:8000"},
    ]
    for slip in slips:
        with pytest.raises(InvalidInput):
            lab.model(**slip)
    for text in ["temperature=0", "[]", '{"a": NaN}', "[" * 19_000]:
        with pytest.raises(InvalidInput, match="JSON object"):
            parse_parameters(text)
    assert list_models(*lab.scope) == []


def test_an_embedding_model_is_tried_by_embedding(lab):
    lab.model("otter")
    lab.server.reply = lambda _: (404, {"error": {"message": "This is not a chat model."}})
    assert "not a chat model" in try_model(*lab.scope, "otter").evidence.error

    lab.server.embed = lambda _: [3, 4, 0]

    assert "as 3 numbers" in try_model(*lab.scope, "otter").evidence.text
