"""What every screen is given."""

from collections.abc import Mapping
from dataclasses import dataclass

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

    def link(self, path: str, label: str) -> None:
        """Nothing, for a person who may not go there."""
        if path in self.screens:
            st.page_link(self.screens[path], label=label)
