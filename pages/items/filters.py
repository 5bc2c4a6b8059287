"""The search box and the filters. They are as they were left, unless a link presets them."""

from collections.abc import Mapping
from typing import Any

import streamlit as st

from core.items.searching import NOT_RETIRED, UNSET, Facets, ItemFilter, item_facets, present_path
from core.phrases import excerpt
from db.enums import Grade, ItemStatus, Tier
from db.text import storable
from pages.items.wording import status_name
from pages.visit import Visit
from pages.widgets.text import errors_shown, notice

# A list of every tag would slow each draw. The search box finds the rarer ones.
MOST_TAGS = 1000

_FACETS = "item-facets"
_ANY_STATUS = "any"
_TIERS = {tier.value: tier.value for tier in Tier} | {UNSET: "No tier"}
_STATUSES = {s.value: status_name(s) for s in ItemStatus} | {_ANY_STATUS: "any, retired too"}
_FORMS = {"triplet": "Triplets", "single": "Single items"}
# The other value of this filter is a seed's id, after `_SEED_IS`. Only a link sets that.
_SEEDS, _SEED_IS = {"changed": "Has changed"}, "Is "
_NAMES = ("q", "category", "tier", "status", "grade", "tag", "author", "form", "set", "seed")
_BLANK: dict[str, Any] = dict.fromkeys(_NAMES) | {"q": ""}


def current_facets(visit: Visit) -> Facets:
    """Read on arriving and after an action. They cost more than a search, which changes none."""
    if _arriving(visit) or _FACETS not in st.session_state:
        st.session_state[_FACETS] = item_facets(*visit.scope)
    facets: Facets = st.session_state[_FACETS]
    return facets


def forget_facets() -> None:
    st.session_state.pop(_FACETS, None)


def _memory(visit: Visit) -> str:
    return f"item-filters-{visit.project.id}"


def _arriving(visit: Visit) -> bool:
    # Streamlit forgets a widget when its page is left.
    return f"{_memory(visit)}-q" not in st.session_state


def show_filters(visit: Visit, facets: Facets) -> ItemFilter:
    memory = _memory(visit)
    keys = {name: f"{memory}-{name}" for name in _NAMES}

    def set_all(values: dict[str, Any]) -> None:
        st.session_state.update({keys[name]: value for name, value in (_BLANK | values).items()})

    def choose(name: str, label: str, options: Mapping[Any, str], blank: str = "Any") -> Any:
        # What is chosen stays on offer when its last item goes, or the list would widen by itself.
        held = st.session_state[keys[name]]
        offered = options if held is None else {**options, held: options.get(held, str(held))}
        return st.selectbox(
            label, offered, None, offered.__getitem__, keys[name], placeholder=blank
        )

    # Always one element, so that the table keeps its place when a warning goes.
    with st.container():
        if _arriving(visit):
            presets = _presets(visit, facets)
            set_all(st.session_state.get(memory, {}) if presets is None else presets)

    search, category, clear = st.columns([3, 2, 1], vertical_alignment="bottom")
    with search:
        st.text_input("Search", key=keys["q"], placeholder="Words or an id, then Enter")
    with category:
        choose("category", "Category", {p: p for p in facets.categories} | {UNSET: "No category"})
    choices: list[tuple[Any, ...]] = [
        ("tier", "Tier", _TIERS),
        ("status", "Status", _STATUSES, "Not retired"),
        ("grade", "Grade", {grade.value: grade.value for grade in Grade}),
        ("tag", "Tag", {tag: tag for tag in facets.tags[:MOST_TAGS]}),
        ("author", "Author", _authors(visit, facets), "Anyone"),
        ("form", "Triplet or single", _FORMS, "Both"),
    ]
    for column, choice in zip(st.columns(len(choices)), choices, strict=True):
        with column:
            choose(*choice)
    if facets.sets:
        bronze = [("set", "Set", {name: name for name in facets.sets}), ("seed", "Seed", _SEEDS)]
        for column, choice in zip(st.columns(3), bronze, strict=False):
            with column:
                choose(*choice)
    values = st.session_state[memory] = {name: st.session_state[keys[name]] for name in _NAMES}
    clear.button(
        "Clear the filters",
        on_click=set_all,
        args=({},),
        disabled=values == _BLANK,
        type="tertiary",
    )
    return _filter_of(values)


def _authors(visit: Visit, facets: Facets) -> dict[int | None, str]:
    me = visit.actor.person_id
    return {me: "Mine"} | {id_: name for id_, name in facets.authors.items() if id_ != me}


def _filter_of(values: Mapping[str, Any]) -> ItemFilter:
    status, seed = values["status"], values["seed"] or ""
    statuses = frozenset(s for s in ItemStatus if status in (s, _ANY_STATUS))
    return ItemFilter(
        words=values["q"],
        category=values["category"],
        tier=values["tier"] and Tier(values["tier"]),
        statuses=statuses or NOT_RETIRED,
        grade=values["grade"] and Grade(values["grade"]),
        tag=values["tag"],
        author_id=values["author"],
        in_triplet=values["form"] and values["form"] == "triplet",
        set=values["set"],
        varied_from=seed.removeprefix(_SEED_IS) if seed.startswith(_SEED_IS) else None,
        seed_changed=seed in _SEEDS,
    )


def _presets(visit: Visit, facets: Facets) -> dict[str, Any] | None:
    """From the address, as in `/items?category=Kit&tier=benign`. None if it has none."""
    names = ("q", "category", "tier", "status", "set", "seed")
    given = {name: value for name in names if (value := st.query_params.get(name))}
    found: dict[str, Any] = {}
    if st.query_params.get("author") == "me":
        found["author"] = visit.actor.person_id
    if facets.sets and (seed := st.query_params.get("varied_from")):
        found["seed"] = _SEED_IS + storable(seed)
    for name, value in given.items():
        with errors_shown():
            if (known := _preset(visit, facets, name, value)) is not None:
                found[name] = known
            else:
                notice("warning", f"There is no {name} “{excerpt(value)}”, so any {name} is shown.")
    return found if given or found else None


def _preset(visit: Visit, facets: Facets, name: str, value: str) -> str | None:
    if name == "q":
        return value
    if name == "category" and (path := present_path(*visit.scope, value)):
        return path
    if value == "none" and name in ("category", "tier"):
        return UNSET
    offered = {"tier": _TIERS, "status": _STATUSES, "set": facets.sets}
    offered["seed"] = _SEEDS if facets.sets else ()
    return value if value in offered.get(name, ()) else None
