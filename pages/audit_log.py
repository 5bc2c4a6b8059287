"""Who decided what, and when."""

import streamlit as st

from core.accounts.people import list_people
from core.audit.log import Wanted, count_log, read_log
from core.phrases import moment
from db.enums import Action
from pages.visit import Visit
from pages.widgets.paging import PAGE_SIZE, page_offset
from pages.widgets.text import table


def _said(action: Action) -> str:
    return action.replace("_", " ")


def show(visit: Visit) -> None:
    st.title("Audit log")
    st.caption("The decisions in this project, and changes to the workspace's accounts.")
    names = [each.name for each in list_people(visit.workspace, visit.actor)]
    with st.container(horizontal=True):
        person = st.selectbox("Who", names, None, placeholder="Anyone", width=280)
        action = st.selectbox("Did", Action, None, _said, placeholder="Anything", width=280)
    wanted = Wanted(action, person, visit.project.id)
    if not (total := count_log(visit.workspace, visit.actor, wanted)):
        st.caption("Nothing like that is on record.")
        return
    offset = page_offset(total, key=f"audit-{wanted}")
    entries = read_log(visit.workspace, visit.actor, wanted, offset=offset, limit=PAGE_SIZE)
    table(
        ["When", "Who", "Did", "To", "Detail"],
        ((moment(e.at), e.who, _said(e.action), e.subject, e.detail) for e in entries),
    )
