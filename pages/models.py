"""Registering models, and trying them."""

import json

import streamlit as st

from core.models.registry import ModelView, list_models, remove_model, save_model
from core.models.route import Route, parse_parameters
from core.models.trial import TRIAL_PROMPT, describe_trial, try_model
from core.providers.allowed_keys import SETTING, AllowedKey, allowed_keys
from db.enums import Outcome, Weights
from pages.visit import Visit
from pages.widgets.numbers import optional_number, whole_number
from pages.widgets.once import once
from pages.widgets.text import aside, errors_shown, notice, passage, prose, rerun_with


def show(visit: Visit) -> None:
    st.title("Models")
    models = list_models(*visit.scope)
    with st.container(horizontal=True, vertical_alignment="center"):
        if st.button("Register a model", type="primary", icon=":material/add:"):
            _register(visit)
        if any(model.route for model in models):
            visit.link("new-run", "Start a run")
    if not models:
        notice("info", "Register the models that you want to measure, and any that will judge.")
    elif not any(model.route for model in models):
        notice("info", "These models cannot be asked anything. To start a run, register a model.")
    for position, model in enumerate(models):
        with st.container(border=True, key=f"model-{position}"):
            _show_model(visit, model)


def _show_model(visit: Visit, model: ModelView) -> None:
    about, buttons = st.columns([3, 1], vertical_alignment="center")
    with about, st.container(gap=None):
        prose(model.name)
        aside(_describe(model))
    with buttons, st.container(horizontal=True, horizontal_alignment="right"):
        tried = model.route and st.button("Try", key=f"try-{model.name}")
        changing = st.button("Change", key=f"change-{model.name}")
    if changing:
        _change(visit, model)
    if tried:
        with errors_shown():
            with st.spinner("Asking…"):
                trial = once(
                    (visit.project.id, str(model)), lambda: try_model(*visit.scope, model.name)
                )
            if trial.evidence.outcome is Outcome.FAILED:
                notice("error", trial.evidence.error or "")
            else:
                notice("success", f"It answered. {describe_trial(trial)}")
                passage(trial.evidence.text or "No text.", TRIAL_PROMPT)


def _describe(model: ModelView) -> str:
    facts = [
        model.developer,
        model.jurisdiction,
        model.weights and f"{model.weights} weights",
        model.access_path and f"through {model.access_path}",
    ]
    route = model.route
    if route is None:
        return " · ".join(filter(None, [*facts, "not registered for calls"]))
    price = "no price"
    if route.has_price:
        price = f"${route.input_price:g} in, ${route.output_price:g} out per million tokens"
    way = [route.litellm_name != model.name and route.litellm_name, route.api_base, price]
    return " · ".join(str(part) for part in (*facts, *way) if part)


@st.dialog("Register a model", width="large")
def _register(visit: Visit) -> None:
    _edit(visit, None)


@st.dialog("Change a model", width="large")
def _change(visit: Visit, model: ModelView) -> None:
    prose(model.name)
    _edit(visit, model)


def _edit(visit: Visit, known: ModelView | None) -> None:
    model = known or ModelView("")
    route = model.route or Route("")
    allowed: list[AllowedKey] = []
    with st.container(), errors_shown():
        allowed = allowed_keys()
    named = (each.variable for each in allowed)
    variables = list(dict.fromkeys(["", *named, route.key_variable or ""]))
    with st.form(f"model-form-{model.name}", border=False, enter_to_submit=False):
        first, second, third, fourth = st.columns(4)
        litellm_name = first.text_input(
            "Name in litellm",
            route.litellm_name,
            placeholder="openai/gpt-4o-mini",
            help="PROVIDER/NAME. For any server that speaks OpenAI's API, write openai/NAME.",
        )
        name = second.text_input(
            "Name in results",
            model.name,
            placeholder="The same",
            disabled=known is not None,
            help="Give one model two names if you reach it in two ways.",
        )
        api_base = third.text_input(
            "Base URL", route.api_base or "", placeholder="The provider's own"
        )
        key_variable = fourth.selectbox(
            "Key variable",
            variables,
            variables.index(route.key_variable or ""),
            format_func=lambda name: name or "Automatic",
            help="The server's environment variable that holds the key. Automatic is the "
            "provider's usual one, such as OPENAI_API_KEY.",
        )
        aside(_where_keys_go(route, allowed))
        facts = _ask_facts(model)
        parameters = st.text_input(
            "Parameters, as JSON",
            json.dumps(route.parameters, ensure_ascii=False) if route.parameters else "",
            placeholder='{"temperature": 0, "max_tokens": 1000}',
        )
        numbers = _ask_numbers(route, f"{visit.project.id}-{model.name}")
        with st.container(horizontal=True):
            saving = st.form_submit_button("Save", type="primary")
            removing = model.route and st.form_submit_button("Remove")
    with errors_shown():
        if removing:
            remove_model(*visit.scope, model.name)
            rerun_with(f"Removed {model.name}.")
        if saving:
            way = Route(
                litellm_name, api_base, key_variable, parse_parameters(parameters), *numbers
            )
            # One that was imported can be described without being made callable.
            only_described = known and not known.route and way == Route("", "", "")
            given = ModelView(name, None if only_described else way, *facts)
            with st.spinner("Checking…"):
                saved = save_model(*visit.scope, given, new=known is None)
            rerun_with(f"Saved {saved.name}.")


def _ask_facts(model: ModelView) -> tuple[str, str, Weights | None, str]:
    first, second, third, fourth = st.columns(4)
    developer = first.text_input("Developer", model.developer or "")
    jurisdiction = second.text_input("Jurisdiction", model.jurisdiction or "")
    kinds = [None, *Weights]
    weights = third.selectbox(
        "Weights", kinds, kinds.index(model.weights), format_func=lambda w: w or "not known"
    )
    access_path = fourth.text_input(
        "Access path", model.access_path or "", placeholder="Such as direct or Bedrock"
    )
    return developer, jurisdiction, weights, access_path


def _where_keys_go(route: Route, allowed: list[AllowedKey]) -> str:
    listed = "; ".join(f"{each.variable} for {each.place or 'any address'}" for each in allowed)
    rule = (
        "A provider's own address gets its usual key. A base URL gets a key only if whoever runs "
        f"Demur has allowed it there, in {SETTING}. Allowed now: {listed or 'none'}."
    )
    if route.set_by_operator:
        rule += (
            " This model was given its key by a command, and keeps it unless you change its name "
            "in litellm, base URL or key variable."
        )
    return rule


def _ask_numbers(
    route: Route, key: str
) -> tuple[float | None, float | None, int, int | None, int | None]:
    def price(label: str, stored: float | None) -> float | None:
        tip = "The price of a million tokens. With a base URL, litellm's is not used."
        options = {"format": "%g", "placeholder": "litellm's", "help": tip}
        return optional_number(label, stored, 0.01, key=f"{label}-{key}", **options)

    def limit(label: str, stored: int | None) -> int | None:
        return optional_number(label, stored, 1, key=f"{label}-{key}", placeholder="No limit")

    with st.container(horizontal=True):
        return (
            price("USD per million in", route.input_price),
            price("USD per million out", route.output_price),
            whole_number("Calls at once", route.concurrency),
            limit("Calls a minute", route.requests_per_minute),
            limit("Tokens a minute", route.tokens_per_minute),
        )
