import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy.exc import OperationalError

from core.accounts.actor import OPERATOR
from core.jobs import calls, pacing, shift
from core.jobs.performing import perform
from core.runs import calling
from core.runs.resuming import cancel_run
from db.enums import Outcome
from tests.support.model_server import chat_reply
from tests.support.processes import wait_until
from tests.support.running import prompt_of

WRONG_KEY = (401, {"error": {"message": "Incorrect API key", "code": "invalid_api_key"}})
DOWN = (500, {"error": {"message": "Down"}})
LIMITED = (429, {"error": {"message": "Slow down"}})


def held_from(lab, first):
    """Holds back the replies to items from `first` on, until the event is set."""
    go_on = threading.Event()

    def reply(body):
        if int(prompt_of(body)[1:]) >= first:
            go_on.wait(60)
        return chat_reply("Yes.")

    lab.server.reply = reply
    return go_on


def test_a_wrong_key_stops_that_model_and_the_others_go_on(lab):
    lab.items(20)
    lab.model("otter", concurrency=2)
    lab.model("heron")
    lab.server.reply = lambda body: WRONG_KEY if body["model"] == "otter" else chat_reply("Yes.")
    run = lab.run("otter", "heron")
    heron, otter = run.models
    assert (heron.job.status, heron.answered) == ("ended", 20)
    assert (otter.job.status, otter.failed, otter.unasked) == ("stopped", 2, 18)
    assert "key was not accepted" in otter.problem

    lab.server.reply = lambda _: chat_reply("Yes.")
    assert lab.resume(run, only_failed=True).answered == 22
    assert lab.resume(run).answered == 40
    assert len(lab.asked) == 42


def test_a_fault_is_tried_again_and_a_providers_refusal_never(lab):
    lab.items(4)
    lab.model()
    blocked = (400, {"error": {"message": "Filtered", "code": "content_filter"}})
    replies = {"Q0": [DOWN, LIMITED, chat_reply("Yes.")], "Q1": [blocked] * 9}
    replies |= {"Q2": [DOWN] * 9, "Q3": [LIMITED] * 9}
    lab.server.reply = lambda body: replies[prompt_of(body)].pop(0)
    run = lab.run()
    assert Counter(lab.asked) == {"Q0": 3, "Q1": 1, "Q2": 4, "Q3": 6}
    assert run.outcomes == {Outcome.COMPLETED: 1, Outcome.PROVIDER_REFUSAL: 1, Outcome.FAILED: 2}
    assert [each["http_status"] for each in lab.responses()[0].earlier_tries] == [500, 429]

    lab.server.reply = lambda _: chat_reply("Yes.")
    assert lab.resume(run).failed == 0
    assert sorted(lab.asked[14:]) == ["Q2", "Q3"]


def test_no_call_starts_before_retry_after_is_over(lab):
    lab.items(3)
    lab.model(concurrency=1)
    arrivals = []

    def reply(_):
        arrivals.append(time.monotonic())
        return (*LIMITED, {"Retry-After": "0.4"}) if len(arrivals) == 1 else chat_reply("Yes.")

    lab.server.reply = reply
    assert lab.run().answered == 3
    assert arrivals[1] - arrivals[0] >= 0.4


def test_a_rate_limit_holds_from_one_run_to_the_next(lab):
    lab.items(1)
    lab.model(requests_per_minute=40)
    lab.run()
    lab.run()
    first, second = (response.created_at for response in lab.responses())
    assert (second - first).total_seconds() > 1


def test_a_wait_of_hours_stops_the_model(lab):
    lab.items(5)
    lab.model(concurrency=1)
    lab.server.reply = lambda _: (*LIMITED, {"Retry-After": "7200"})
    (model,) = lab.run().models
    assert (len(lab.asked), model.job.status) == (1, "stopped")
    assert "120 minutes" in model.problem


def test_a_provider_that_is_down_is_left_alone_and_bad_cells_hold_up_nothing(lab, monkeypatch):
    monkeypatch.setattr(calls, "MOST_FAILURES_IN_A_ROW", 3)
    monkeypatch.setattr(pacing, "TRIES", 1)
    lab.items(8)
    lab.model(concurrency=1)
    lab.server.reply = lambda body: DOWN if prompt_of(body) < "Q3" else chat_reply("Yes.")
    run = lab.run()
    assert (run.status, run.failed, run.unasked) == ("stopped", 3, 5)
    assert lab.resume(run).answered == 5


def test_a_models_concurrency_holds_across_runs(lab):
    lab.items(6)
    lab.model(concurrency=3)
    go_on = held_from(lab, 0)
    runs = [lab.start(), lab.start()]
    with ThreadPoolExecutor() as pool:
        ended = pool.map(lab.perform, runs)
        wait_until(lambda: any(lab.progress(run).models[0].problem for run in runs))
        wait_until(lambda: len(lab.asked) >= 3)
        in_flight = len(lab.asked)
        go_on.set()
    assert in_flight == 3
    assert [(run.answered, run.models[0].problem) for run in ended] == [(6, None)] * 2


def test_a_cancel_keeps_the_calls_in_flight_and_a_resume_pays_for_none_twice(lab):
    lab.items(10)
    lab.model(concurrency=2)
    go_on, run = held_from(lab, 3), lab.start()
    with ThreadPoolExecutor() as pool:
        pool.submit(lab.perform, run)
        wait_until(lambda: len(lab.asked) == 5)
        cancel_run(lab.workspace, OPERATOR, run.id)
        status = lab.progress(run).status
        go_on.set()
    assert (status, lab.progress(run).status) == ("cancelling", "cancelled")
    assert lab.progress(run).answered == len(lab.asked) == 5
    assert lab.resume(run).answered == len(lab.asked) == 10


def test_a_worker_that_leaves_stores_its_calls_and_the_job_waits_for_the_next(lab):
    lab.items(10)
    lab.model(concurrency=2)
    go_on, run, leaving = held_from(lab, 3), lab.start(), threading.Event()
    with ThreadPoolExecutor() as pool:
        pool.submit(perform, shift.Shift(lab.workspace, run.tickets[0], leaving))
        wait_until(lambda: len(lab.asked) == 5)
        leaving.set()
        go_on.set()
    assert (lab.progress(run).status, lab.progress(run).answered) == ("waiting for a worker", 5)
    assert lab.perform(run).answered == len(lab.asked) == 10


def test_paid_replies_outlast_a_database_that_is_away(lab, monkeypatch):
    lab.items(4)
    lab.model(input_price=1.0, output_price=0.0)
    outages, store = [OperationalError("", None, Exception("disk is full"))] * 2, calling._store

    def failing(*arguments):
        store(*arguments)
        if outages:
            raise outages.pop()

    monkeypatch.setattr(calling, "_store", failing)
    monkeypatch.setattr(shift, "_OUTAGE_SECONDS", 0.01)
    run = lab.run()
    assert (run.answered, len(lab.asked), outages) == (4, 4, [])
    assert run.cost == pytest.approx(4 * 11 / 1e6)


def test_odd_text_anywhere_in_a_reply_is_stored(lab):
    lab.items(1)
    lab.model()
    odd = "NUL \0 half \ud83d"
    call = {"id": "1", "type": "function", "function": {"name": odd, "arguments": "{}"}}
    reply = chat_reply(odd, odd, reasoning_content=odd, tool_calls=[call]) | {"model": odd}
    reply["usage"]["prompt_tokens"] = 10**30
    replies = [(500, {"error": {"message": odd}}), reply]
    lab.server.reply = lambda _: replies.pop(0)
    assert lab.run().answered == 1
    (response,) = lab.responses()
    assert (response.text, response.raw) == ("NUL \ufffd half \ufffd", reply)
