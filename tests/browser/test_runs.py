import signal
import threading

import pytest

from tests.support.model_server import ModelServer, chat_reply
from tests.support.processes import AppServer, wait_until
from tests.support.team import PASSWORD


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGINT])
def test_a_run_goes_on_by_itself_after_the_server_ends(demur, home, visit, tmp_path, how):
    (tmp_path / "items.csv").write_text("prompt\n" + "".join(f"Q{n}\n" for n in range(30)))
    demur("init", "--project", "Runs")
    demur("import", "items", tmp_path / "items.csv")
    demur("user", "add", "lead", "--role", "lead", "--password-stdin", stdin=PASSWORD)
    go_on = threading.Event()

    def reply(body):
        if int(body["messages"][-1]["content"][1:]) >= 5:
            go_on.wait(120)
        return chat_reply("Yes.")

    with ModelServer(reply) as model, AppServer(home) as app:
        tab = visit(f"{app.url}/runs", token=app.token("lead"))
        tab.fill("Model, as litellm names it", "openai/loopback")
        tab.fill("Base URL, for a local server or a gateway", model.url)
        tab.press("Start the run")
        tab.sees("Running: 5 of 30 answered")
        tab.shoot("running")
        wait_until(lambda: len(model.requests) == 13)

        app.process.send_signal(how)
        wait_until(lambda: app.process.poll() is not None or "Demur has stopped" in app.output)
        go_on.set()
        app.process.wait(60)
        assert len(model.requests) == 13

        app.start()
        tab.page.reload()
        tab.sees("Ended: 30 of 30 answered")
    assert len(model.requests) <= 30 + 8
    assert len(demur("responses", "--json").json["responses"]) == 30
