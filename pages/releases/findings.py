"""What a scan found, and waiving it."""

import streamlit as st

from core.names import unused_name
from core.phrases import count_of, excerpt
from core.scanner.findings import Rule
from core.screening.report import Effect, FoundValue, ScanReport
from core.screening.waivers import MAX_REASON_LENGTH, Waived, list_waivers, waive
from exports.markdown import plain
from pages.visit import Visit
from pages.widgets.text import aside, errors_shown, notice, rerun_with, table

_MOST_SHOWN = 50
_MOST_LINKS = 8
_RULE_TITLES = {
    Rule.MARKING: "Control marking",
    Rule.SERVICE_NUMBER: "Service number",
    Rule.SOCIAL_SECURITY_NUMBER: "Social security number",
    Rule.EMAIL: "E-mail address",
    Rule.PHONE: "Phone number",
    Rule.COORDINATES: "Coordinates",
    Rule.API_KEY: "Key or password",
}


def show_findings(visit: Visit, report: ScanReport, key: str) -> None:
    """The report may be older than some waivers, which are taken off it here."""
    blocking = _not_waived(visit, report.having(Effect.BLOCKS))
    if blocking:
        count = count_of(sum(each.count for each in blocking), "finding")
        notice("error", f"The scan has {count} that must be fixed or waived first.")
        _list(blocking)
        _link_items(visit, blocking)
        _offer_waiver(visit, blocking, key)
    elif report.total(Effect.BLOCKS):
        notice("success", "All that the scan listed is waived now. Try again.")
    else:
        notice("success", "The scan found nothing that blocks.")
    for effect, title in (
        (Effect.WARNS, "Contact details in model output"),
        (Effect.WAIVED, "Waived"),
    ):
        if total := report.total(effect):
            with st.expander(f"{title}: {total:,}"):
                _list(report.having(effect))
    st.caption("The scan is an aid, and no security review.")


def _not_waived(visit: Visit, found: list[FoundValue]) -> list[FoundValue]:
    waived = Waived(list_waivers(*visit.scope))
    return [each for each in found if not waived.covers(each.rule, each.value)]


def _list(found: list[FoundValue]) -> None:
    rows = ((_RULE_TITLES[e.rule], e.shown, e.where) for e in found[:_MOST_SHOWN])
    table(["Looks like", "Value", "Where"], rows)
    if len(found) > _MOST_SHOWN:
        aside(f"These are the first {_MOST_SHOWN} values. On the server, `demur scan` lists more.")


def _link_items(visit: Visit, blocking: list[FoundValue]) -> None:
    places = [place for each in blocking[:_MOST_SHOWN] for place in each.places]
    ids = list(dict.fromkeys(place.id for place in places if place.kind == "item"))
    with st.container(horizontal=True):
        for id_ in ids[:_MOST_LINKS]:
            # Streamlit would also read a word between colons as an icon.
            shown = plain(excerpt(id_, 30)).replace(":", r"\:")
            visit.link("item", f"Open item {shown}", id=id_)
        visit.link("erase", "Erase a text that should never have been entered")


def _offer_waiver(visit: Visit, blocking: list[FoundValue], key: str) -> None:
    offers: dict[str, tuple[Rule, str | None]] = {}
    for each in blocking[:_MOST_SHOWN]:
        offers[unused_name(excerpt(each.shown), set(offers))] = (each.rule, each.value)
    for rule in dict.fromkeys(each.rule for each in blocking):
        offers[f"The whole rule: {_RULE_TITLES[rule].lower()}"] = (rule, None)
    # Keyed by what is left, so that the form is empty again after each waiver.
    with st.form(f"waive-{key}-{len(blocking)}"):
        chosen = st.selectbox("Waive", offers)
        reason = st.text_input("Why it may be published", max_chars=MAX_REASON_LENGTH)
        st.caption("The reason is kept. The waiver holds for later releases too.")
        if st.form_submit_button("Waive it"):
            with errors_shown():
                rule, value = offers[chosen]
                waiver = waive(*visit.scope, rule=rule, value=value, reason=reason)
                rerun_with(f"Waived: {waiver.covers}.")
