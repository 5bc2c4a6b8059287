"""One workspace with an app and a worker, which are killed and started again."""

import random
from itertools import count

from core.accounts.actor import OPERATOR
from core.accounts.people import add_person
from core.accounts.sign_ins import sign_in
from core.projects import create_project
from core.workspace import open_workspace
from tests.crashes.processes import Process
from tests.support.app_client import answers
from tests.support.ports import reserve_port
from tests.support.processes import wait_until
from tests.support.team import PASSWORD


def wait_for(condition):
    """Long enough for a machine that is busy with much else."""
    wait_until(condition, seconds=900)


class Stage:
    def __init__(self, folder, seed):
        self.folder, self.home = folder, folder / "home"
        self.random = random.Random(seed)
        self.workspace = open_workspace(self.home, create=True)
        self._port = reserve_port()
        self.url = f"http://127.0.0.1:{self._port}"
        self.services, self.on_kill = {}, lambda name: None
        self._started, self._numbers = [], count(1)
        for name in ("logs", "temporary"):
            (folder / name).mkdir()

    def project(self, name):
        return create_project(self.workspace, OPERATOR, name)

    def person(self, name, roles, project):
        """The person, and the token of a sign-in."""
        person = add_person(self.workspace, OPERATOR, name, roles, PASSWORD, [project.id])
        return person, sign_in(self.workspace, name, PASSWORD)

    def command(self, *arguments, name=None):
        process = Process(
            self.folder / "logs" / f"{next(self._numbers):04}-{arguments[0]}.log",
            name or arguments[0],
            [*arguments, "--home", self.home],
            TMPDIR=str(self.folder / "temporary"),
        )
        self._started.append(process)
        return process

    def succeed(self, *arguments):
        process = self.command(*arguments)
        assert process.wait() == 0, f"`demur {arguments[0]}` failed: {process.output}"
        return process.output

    def start_services(self):
        """Those that are not running."""
        for name, arguments in {
            "app": ("serve", "--port", self._port),
            "worker": ("worker",),
        }.items():
            if name not in self.services:
                self.services[name] = self.command(*arguments, name=name)
        wait_for(self._are_ready)

    def _are_ready(self):
        for name, process in self.services.items():
            assert process.is_alive, f"The {name} ended by itself: {process.output}"
        return "Waiting for jobs" in self.services["worker"].output and answers(self.url)

    def kill(self, victim):
        """A process, or a service by its name. Gives its stacks."""
        # A connection kept open here would spare SQLite its recovery.
        self.workspace.engine.dispose()
        is_service = isinstance(victim, str)
        stacks = (self.services.pop(victim) if is_service else victim).kill()
        self.on_kill(victim if is_service else victim.name)
        return stacks

    def check_logs(self):
        for process in self._started:
            assert "Traceback" not in process.output, process.output
        self._started = [process for process in self._started if process.is_alive]

    def close(self):
        for process in self._started:
            process.kill()
        self.workspace.close()
