"""The report: what a reviewer would still ask for, the methods, and the files."""

import streamlit as st

from core.results.ledger import Ledger
from core.results.report import build_report
from exports.results.command import command_of
from exports.results.files import report_files, zipped
from exports.results.html import report_html
from pages.results.questions import still_possible
from pages.results.section import show_table
from pages.visit import Visit
from pages.widgets.text import aside, notice, passage, prose


def show(visit: Visit, ledger: Ledger) -> None:
    with st.spinner("Working out every view"):
        report = build_report(ledger, visit.actor, still_possible(ledger))
    command, files = command_of(report), report_files(report)
    with st.container(horizontal=True):
        st.download_button(
            "Download the report",
            lambda: report_html(report, command),
            "report.html",
            "text/html",
            on_click="ignore",
            type="primary",
            icon=":material/download:",
        )
        st.download_button(
            "Download every table and chart",
            lambda: zipped(files),
            "tables.zip",
            "application/zip",
            on_click="ignore",
            icon=":material/folder_zip:",
        )
    aside(
        "The report is one file that opens offline. It holds every view that applies, with what "
        "you chose in each. It shows prompts of every tier, and no response's text."
    )
    st.header("What a reviewer would still ask for")
    for check in report.checklist:
        if not check.met:
            notice("warning", check.text)
    with st.expander("What is in order"):
        prose("\n".join(check.text for check in report.checklist if check.met))
    st.header("Methods")
    for paragraph in report.methods:
        prose(paragraph)
    show_table(visit, files[-1])
    passage(command, "To make this report again")
