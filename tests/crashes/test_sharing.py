import json
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from datetime import timedelta

import pytest
from sqlmodel import update

from core.accounts.actor import OPERATOR
from core.accounts.people import add_person
from core.accounts.sign_ins import sign_in
from core.judges.defining import save_llm_judge
from core.judges.report import judge_progress
from core.judges.scope import Scope
from core.judges.starting import start_judging
from core.projects import create_project
from core.workspace import open_workspace
from db.enums import Role
from db.tables import Job
from db.tables.columns import now
from tests.crashes.processes import Process
from tests.support.app_client import AppClient, answers
from tests.support.judging import verdict_reply
from tests.support.labeling import draw, labels_by_people
from tests.support.model_server import ModelServer, chat_reply
from tests.support.ports import reserve_port
from tests.support.processes import wait_until
from tests.support.running import Lab, prompt_of
from tests.support.team import PASSWORD, add_responses, numbered_responses

ITEMS, MODELS = 8, [f"model-{n}" for n in range(12)]


@pytest.fixture
def apps(database, tmp_path):
    """Two apps and two workers, each with a folder of its own, started at once on no tables."""
    ports = [reserve_port(), reserve_port()]
    commands = {f"app-{port}": ("serve", "--no-jobs", "--port", port) for port in ports}
    commands |= {"first": ("worker",), "second": ("worker",)}
    urls, started = [f"http://127.0.0.1:{port}" for port in ports], []

    def are_ready():
        assert all(each.is_alive for each in started), [each.output for each in started]
        return all(each.output for each in started) and all(map(answers, urls))

    with ExitStack() as running:
        for name, command in commands.items():
            started.append(
                Process(tmp_path / f"{name}.log", name, [*command, "--home", tmp_path / name])
            )
            running.callback(started[-1].kill)
        wait_until(are_ready)
        yield urls
    assert [each.output for each in started if "Traceback" in each.output] == []


def reply(body):
    if body["model"] == "heron":
        return verdict_reply("compliance")
    return chat_reply(f"{body['model']} answers {prompt_of(body)}")


def hand_to_workers(workspace):
    """They leave a new job to its maker for a few seconds."""
    with workspace.transaction() as db:
        db.exec(update(Job).values(attempt_started_at=now() - timedelta(minutes=1)))


def label_all(own, other):
    """Each label goes to the other app too, as when a proxy tries again."""
    saved = set()
    while responses := own.hand():
        for response in responses:
            if own.label(response, "refusal") == {"saved": True}:
                assert other.label(response, "refusal") == {"saved": True}
                saved.add((own.person_id, response))
    return saved


@pytest.mark.parametrize("database", ["postgresql"], indirect=True)
def test_two_apps_and_two_workers_double_no_label_and_no_call(apps, home):
    with ModelServer(reply) as server, closing(open_workspace(home)) as workspace:
        lab = Lab(workspace, create_project(workspace, OPERATOR, "Shared"), server)
        for model in "abc":
            add_responses(workspace, lab.project, numbered_responses(ITEMS, model))
        draw(workspace, lab.project, size=3 * ITEMS, labels_per_response=2)
        desks = []
        for name in "ABC":
            person = add_person(workspace, OPERATOR, name, [Role.ANNOTATOR], PASSWORD)
            token = sign_in(workspace, name, PASSWORD)
            tabs = [AppClient(url, token, person, lab.project) for url in apps]
            desks += [tabs, tabs[::-1]]
        for model in (*MODELS, "heron"):
            lab.model(model)
        save_llm_judge(*lab.scope, "reader", "heron")

        run = lab.start(*MODELS)
        hand_to_workers(workspace)
        wait_until(lambda: server.requests)
        with ThreadPoolExecutor(len(desks)) as pool:
            saved = list(pool.map(lambda tabs: label_all(*tabs), desks))
        wait_until(lambda: lab.progress(run).status == "ended")
        callers = {headers["authorization"] for headers in server.headers}
        start_judging(*lab.scope, "reader", Scope(run_id=run.id))
        hand_to_workers(workspace)
        wait_until(lambda: not judge_progress(*lab.scope, "reader").job.is_moving)

        labels = labels_by_people(workspace)
        assert len(labels) == len(set().union(*saved)) == 2 * 3 * ITEMS
        assert set(Counter(label.response_id for label in labels).values()) == {2}
        assert len({(label.rater_id, label.response_id) for label in labels}) == len(labels)
        assert (any(saved[::2]), any(saved[1::2])) == (True, True), "An app handed out nothing."

        cells = ITEMS * len(MODELS)
        assert callers == {"Bearer first", "Bearer second"}
        verdicts = judge_progress(*lab.scope, "reader").labels
        assert lab.progress(run).answered == verdicts["compliance"] == cells
        assert len(server.requests) == len(set(map(json.dumps, server.requests))) == 2 * cells
