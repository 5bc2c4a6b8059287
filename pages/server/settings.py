"""Streamlit's settings. They are passed in code, since an installed copy has no config folder."""

import os
from typing import Any

import streamlit as st

from core.readers.limits import MAX_UPLOAD_BYTES
from pages.server.address import base_path, is_loopback, public_origin

INK, ACCENT = "#22302f", "#2b6a66"

_THEME = {
    "theme.base": "light",
    "theme.primaryColor": ACCENT,
    "theme.linkColor": ACCENT,
    "theme.textColor": INK,
    "theme.backgroundColor": "#fbfaf7",
    "theme.secondaryBackgroundColor": "#f0efe9",
    "theme.borderColor": "#d9d8cf",
    "theme.showWidgetBorder": True,
    "theme.baseRadius": "0.4rem",
    "theme.headingFont": "serif",
    "theme.headingFontSizes": ["2rem", "1.2rem", "1.05rem"],
    "theme.headingFontWeights": [600, 600, 600],
    "theme.sidebar.backgroundColor": "#eaefec",
    "theme.sidebar.secondaryBackgroundColor": "#fbfaf7",
}


def serves_only_this_machine() -> bool:
    """A public URL or a base path means a proxy, which lets others reach a loopback address."""
    behind_proxy = public_origin() or base_path()
    return is_loopback(st.get_option("server.address")) and not behind_proxy


def streamlit_settings() -> dict[str, Any]:
    return _THEME | {
        "server.address": os.environ.get("DEMUR_HOST", "127.0.0.1"),
        "server.port": int(os.environ.get("DEMUR_PORT", "8501")),
        "server.baseUrlPath": base_path().removeprefix("/"),
        "server.maxUploadSize": MAX_UPLOAD_BYTES // 1_000_000,
        "server.headless": True,
        "server.fileWatcherType": "none",
        # A full collection after every page holds up all requests for a tenth of a second.
        "runner.postScriptGC": False,
        "browser.gatherUsageStats": False,
        # The welcome message looks up the machine's public address on the web.
        "logger.hideWelcomeMessage": True,
        "logger.level": "warning",
        "client.toolbarMode": "minimal",
        "client.showErrorDetails": "none",
        "client.showErrorLinks": False,
        # A table's own download would hand a spreadsheet `=SUM(` as a formula.
        "client.disableDataExport": True,
    }
