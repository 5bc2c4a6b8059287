"""The triage desk."""

from collections.abc import Mapping

import streamlit as st

from core.filtering.queues import QUEUE_TITLES, deal, first_queue
from core.filtering.stages import Queue
from core.filtering.triage import MAX_REASON_LENGTH, USUAL_REASONS
from core.generation.pools import list_pools
from pages.reading import READING
from pages.triage.routes import PATH
from pages.visit import Visit
from pages.widgets.component import show_component
from pages.widgets.text import notice


def show(visit: Visit) -> None:
    heading = st.container(horizontal=True, vertical_alignment="center")
    heading.title("Triage")
    pools = {str(id_): name for id_, name in list_pools(*visit.scope).items()}
    if not pools:
        notice("info", "There is nothing to triage until a lead generates candidates.")
        visit.link("generate", "Generate candidates")
        visit.link("review", "Review items")
        return
    # Always one element, so that the desk keeps its place, and the sitting, between runs.
    with st.container():
        pool = int(_in_address("pool", pools, next(iter(pools))))
        left = deal(*visit.scope, pool, None).left
        queues = {str(each): title for each, title in QUEUE_TITLES.items() if each in left}
        queue = Queue(_in_address("queue", queues, first_queue(left)))
    with heading:
        visit.link("filter", "See the funnel", pool=str(pool))
        if len(pools) > 1:
            _offer("pool", pools, resets="queue")
        _offer("queue", queues)
    show_component(
        __file__,
        uses=READING,
        key=f"triage-{pool}-{queue}",
        data={
            "project": visit.project.id,
            "person": visit.actor.person_id,
            "pool": pool,
            "queue": queue,
            "path": PATH,
            "queueTitles": QUEUE_TITLES,
            "meanings": visit.project.tier_meanings,
            "reasons": USUAL_REASONS,
            "reasonLength": MAX_REASON_LENGTH,
        },
    )


def _in_address(name: str, titles: Mapping[str, str], default: str) -> str:
    """The default goes into the address too, so that it cannot change during a sitting."""
    given = st.query_params.get(name)
    if given not in titles:
        st.query_params[name] = str(default)
        if given:
            shown = titles[st.query_params[name]]
            notice("warning", f"The {name} in that link is not here. This is “{shown}”.")
    return st.query_params[name]


def _offer(name: str, titles: Mapping[str, str], *, resets: str = "") -> None:
    key = f"triage-{name}"

    def put_in_address() -> None:
        st.query_params[name] = st.session_state[key]
        st.query_params.pop(resets, None)

    st.session_state[key] = st.query_params[name]
    st.selectbox(
        name.capitalize(),
        titles,
        key=key,
        format_func=titles.__getitem__,
        on_change=put_in_address,
        label_visibility="collapsed",
        width=210,
    )
