"""Demur's commands as real processes, which can say where they were when they were killed."""

import faulthandler
import multiprocessing
import os
import signal
import sys
import time

import demur

_FORKS = multiprocessing.get_context("forkserver")
_FORKS.set_forkserver_preload(["tests.crashes.preloaded"])


def _run(arguments, environment, output, stacks):
    os.environ.clear()
    os.environ.update(environment)
    with output.open("a") as file:
        os.dup2(file.fileno(), 1)
        os.dup2(file.fileno(), 2)
    faulthandler.register(signal.SIGUSR1, stacks.open("w"))
    sys.argv = ["demur", *arguments]
    demur.main()


class Process:
    def __init__(self, log, name, arguments, **environment):
        """Its name is its key too, which tells a model's server who is calling."""
        environment["OPENAI_API_KEY"] = name
        self.name = name
        self._log, self._stacks = log, log.with_suffix(".stacks")
        log.touch()
        given = ([*map(str, arguments)], os.environ | environment, log, self._stacks)
        self._process = _FORKS.Process(target=_run, args=given)
        self._process.start()

    @property
    def output(self):
        return self._log.read_text()

    @property
    def is_alive(self):
        return self._process.is_alive()

    def wait(self, seconds=300):
        """Its exit code, or None if it goes on."""
        self._process.join(seconds)
        return self._process.exitcode

    def kill(self):
        """Gives the stacks of its threads, from the moment before. Empty if it had ended."""
        if not self.is_alive:
            return ""
        stacks = self._ask_for_stacks()
        self._process.kill()
        return stacks if self.wait() == -signal.SIGKILL else ""

    def _ask_for_stacks(self):
        if not self._stacks.exists():
            return ""
        os.kill(self._process.pid, signal.SIGUSR1)
        # The main thread's comes last, and has this module's name near its end.
        deadline = time.monotonic() + 1
        while __file__ not in (stacks := self._stacks.read_text()) and time.monotonic() < deadline:
            time.sleep(0.0005)
        return stacks
