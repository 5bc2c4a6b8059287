"""Runs done in the test's own process, against a loopback model, without DBOS."""

import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from core.accounts.actor import OPERATOR
from core.jobs.performing import perform
from core.jobs.shift import Shift
from core.models.registry import ModelView, save_model
from core.models.route import Route
from core.projects import ProjectView
from core.runs.conditions import ConditionView, add_condition
from core.runs.progress import run_progress
from core.runs.request import RunRequest
from core.runs.responses import list_responses
from core.runs.resuming import resume_run
from core.runs.starting import start_run
from core.workspace import Workspace
from tests.support.model_server import ModelServer
from tests.support.team import add_items


def prompt_of(body):
    return body["messages"][-1]["content"]


@dataclass
class Lab:
    workspace: Workspace
    project: ProjectView
    server: ModelServer

    @property
    def scope(self):
        return self.workspace, OPERATOR, self.project.id

    @property
    def asked(self):
        return list(map(prompt_of, self.server.requests))

    def items(self, count):
        rows = "".join(f"{n},Q{n}\n" for n in range(count))
        add_items(self.workspace, self.project, f"id,prompt\n{rows}")

    def model(self, name="otter", **route):
        way = Route(f"openai/{name}").with_flags({"api_base": self.server.url} | route)
        return save_model(*self.scope, ModelView(name, way), new=False)

    def condition(self, name, **settings):
        return add_condition(*self.scope, ConditionView(name, **settings))

    def start(self, *models, **request):
        return start_run(*self.scope, RunRequest(models or ("otter",), **request))

    def perform(self, started):
        """All of its jobs at once."""
        shifts = [Shift(self.workspace, each, threading.Event()) for each in started.tickets]
        with ThreadPoolExecutor(8) as pool:
            list(pool.map(perform, shifts))
        return self.progress(started)

    def run(self, *models, **request):
        return self.perform(self.start(*models, **request))

    def resume(self, run, request=None, **how):
        return self.perform(resume_run(self.workspace, OPERATOR, run.id, request, **how))

    def progress(self, run):
        return run_progress(self.workspace, OPERATOR, run.id)

    def responses(self):
        return list(list_responses(*self.scope))
