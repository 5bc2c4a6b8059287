"""Demur in a process of its own, as a user starts it."""

import os
import signal
import subprocess
import sys
import time
import urllib.request
from contextlib import closing
from pathlib import Path

from core.accounts.sign_ins import sign_in
from core.workspace import open_workspace
from tests.support.ports import reserve_port
from tests.support.team import PASSWORD

ROOT = Path(__file__).resolve().parents[2]
DEMUR = (sys.executable, "-m", "demur")


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.05)


def spawn(*arguments, command=DEMUR, **options):
    found = {"PYTHONPATH": str(ROOT)} if command == DEMUR else {}
    environment = os.environ | found | {"PYTHONFAULTHANDLER": "1"}
    return subprocess.Popen([*command, *map(str, arguments)], env=environment, **options)


class AppServer:
    def __init__(self, home, *arguments, command=DEMUR):
        self.home, self.port = home, reserve_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self._arguments, self._command = arguments or ("serve",), command
        self._log = home.parent / f"server-{self.port}.log"

    @property
    def output(self):
        return self._log.read_text()

    def token(self, name):
        """Signs the person in without the page, which takes seconds."""
        with closing(open_workspace(self.home)) as workspace:
            return sign_in(workspace, name, PASSWORD)

    def start(self):
        with self._log.open("a") as log:
            self.process = spawn(
                *self._arguments,
                *("--home", self.home, "--port", self.port),
                command=self._command,
                cwd=self.home.parent,
                stdout=log,
                stderr=log,
            )
        wait_until(self._answers)
        return self

    def _answers(self):
        assert self.process.poll() is None, self.output
        try:
            urllib.request.urlopen(f"{self.url}/_stcore/health", timeout=5).close()
        except OSError as error:
            # Under a base path, that is its answer.
            return getattr(error, "code", None) == 404
        return True

    def kill(self):
        self.process.kill()
        self.process.wait()

    def __enter__(self):
        return self.start()

    def __exit__(self, failure, *_):
        if failure:
            # It prints where each thread is, which tells a hang from a slow machine.
            self.process.send_signal(signal.SIGABRT)
            self.process.wait()
            print(self.output)
        self.kill()
        assert "Traceback" not in self.output, self.output
