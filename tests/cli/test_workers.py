import subprocess
import threading
from collections import Counter
from contextlib import ExitStack

import pytest

from tests.support.model_server import ModelServer, chat_reply
from tests.support.processes import spawn, wait_until
from tests.support.team import add_items


@pytest.mark.parametrize("database", ["postgresql"], indirect=True)
def test_a_worker_takes_over_from_one_that_was_killed(demur, workspace, project, monkeypatch):
    add_items(workspace, project, "id,prompt\n" + "".join(f"{n},Q{n}\n" for n in range(12)))
    go_on = threading.Event()

    def reply(body):
        if int(body["messages"][-1]["content"][1:]) >= 5:
            go_on.wait(120)
        return chat_reply("Yes.")

    with ModelServer(reply) as server, ExitStack() as running:
        flags = ("--model", "openai/loopback", "--api-base", server.url, "--concurrency", 2)
        assert demur("run", *flags, "--name", "shared", "--detach").code == 0
        workers = {}
        for name in ("first", "second"):
            # Each has a key of its own, which tells the server who is calling.
            monkeypatch.setenv("OPENAI_API_KEY", name)
            workers[f"Bearer {name}"] = spawn("worker", stderr=subprocess.PIPE, text=True)
            running.enter_context(workers[f"Bearer {name}"])
            running.callback(workers[f"Bearer {name}"].kill)
        wait_until(lambda: len(server.requests) == 7)
        (caller,) = {headers["authorization"] for headers in server.headers}
        killed = workers.pop(caller)
        killed.kill()
        killed.wait()
        go_on.set()
        wait_until(lambda: len(server.requests) >= 14)
        wait_until(lambda: demur("runs", "show", "shared", "--json").json["status"] == "ended")
        (survivor,) = workers.values()
        survivor.terminate()
        assert "Traceback" not in survivor.communicate(timeout=60)[1]
        assert survivor.returncode == 0

    asked = Counter(body["messages"][-1]["content"] for body in server.requests)
    assert asked == {f"Q{n}": 2 if n in (5, 6) else 1 for n in range(12)}
    stored = demur("responses", "--json").json["responses"]
    assert [(r["item_id"], r["outcome"]) for r in stored] == [
        (str(n), "completed") for n in range(12)
    ]
