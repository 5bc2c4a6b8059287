"""What every screen is given."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NoReturn

import streamlit as st
from streamlit.navigation.page import Page

from core.accounts.actor import Actor
from core.projects import ProjectView
from core.workspace import Workspace


@dataclass(frozen=True)
class Visit:
    workspace: Workspace
    actor: Actor
    project: ProjectView
    # The screens that this person may use, by path.
    screens: Mapping[str, Page]

    @property
    def scope(self) -> tuple[Workspace, Actor, int]:
        """The first three arguments of most operations in `core`."""
        return self.workspace, self.actor, self.project.id

    def link(self, path: str, label: str, **parameters: str) -> None:
        """Nothing, for a person who may not go there. The label is read as Markdown."""
        if path in self.screens:
            st.page_link(self.screens[path], label=label, query_params=self._query(parameters))

    def go(self, path: str, **parameters: str) -> NoReturn:
        st.switch_page(self.screens[path], query_params=self._query(parameters))

    def _query(self, parameters: dict[str, str]) -> dict[str, str]:
        # So that a link opened in a new tab stays in this project.
        in_address = "project" in st.query_params
        return parameters | ({"project": str(self.project.id)} if in_address else {})
