"""Small components with no build step. Each is a folder of HTML, CSS and JavaScript."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st

_SHARED = Path(__file__).parent / "shared"


@cache
def _source(folders: tuple[Path, ...], kind: str) -> str:
    """The shared files and then the folder's own, as one text, so they need no imports."""
    paths = [path for folder in folders for path in sorted(folder.glob(f"*.{kind}"))]
    return "\n".join(path.read_text("utf-8") for path in paths)


def show_component(
    beside: str,
    *,
    key: str,
    data: dict[str, Any],
    uses: Path | None = None,
    before_rerun: Callable[[], None] = lambda: None,
) -> dict[str, Any]:
    """Draws the one in the folder of that file, and gives what it has just sent as `action`."""
    folder = Path(beside).parent
    folders = (_SHARED, uses, folder) if uses else (_SHARED, folder)
    sources = {kind: _source(folders, kind) for kind in ("html", "css", "js")}
    component = st.components.v2.component(
        f"demur_{folder.name}", html=sources["html"], css=sources["css"], js=sources["js"]
    )
    return dict(component(key=key, data=data, on_action_change=before_rerun).get("action") or {})
