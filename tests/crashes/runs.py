"""One run after another, all the while. Whoever is making the calls can be killed."""

import re
import time
from collections import Counter
from itertools import count

from sqlmodel import func, select

from core.accounts.actor import OPERATOR
from core.runs.progress import run_progress
from core.runs.resuming import find_run
from db.tables import Cell, Label, Response, Revision, Run
from tests.crashes.aim import Kill, was_in
from tests.crashes.stage import wait_for
from tests.support.model_server import chat_reply
from tests.support.postgres import crash_server
from tests.support.running import prompt_of
from tests.support.team import add_items

_CELLS, _CONCURRENCY = 300, 3
# Quick when a kill is aimed at it, so that many fall in a write. Else it leaves the cores alone.
_QUICK_SECONDS, _SLOW_SECONDS = 0.03, 2.0


class Runs:
    def __init__(self, stage, server):
        self._stage, self._server, self.project = stage, server, stage.project("Runs")
        rows = "".join(f"{n},Q{n}\n" for n in range(_CELLS))
        add_items(stage.workspace, self.project, f"id,prompt\n{rows}")
        server.reply, stage.on_kill = self._reply, self._note_kill
        self._delay, self._serials, self._names = _SLOW_SECONDS, count(), count(1)
        self._name = None
        # The most answers that a command has shown for this run, and each one that was seen.
        self.shown, self.seen = 0, {}
        self._calls_cut_off = self._answers = self._repeated = 0

    def _reply(self, body):
        time.sleep(self._delay)
        return chat_reply(f"{prompt_of(body)} has answer {next(self._serials)}.")

    @property
    def caller(self):
        """Who made the latest call."""
        return "".join(each["authorization"] for each in self._server.headers[-1:])[
            len("Bearer ") :
        ]

    def kill_caller(self):
        self.start()
        self._speed_up(self._stage.services)
        victim = self.caller
        stacks = self._stage.kill(victim)
        self._delay = _SLOW_SECONDS
        # The other takes over, so that both come to be killed.
        self._wait_for_a_call(self._stage.services)
        return Kill(victim, was_in(stacks, "make_calls"))

    def kill_command(self):
        self.start()
        process = self._stage.command("run", "--name", self._name, "--project=Runs")
        self._speed_up(["run"])
        stacks = self._stage.kill(process)
        self._delay = _SLOW_SECONDS
        shown = map(int, re.findall(r"(\d+) of \d+ answered", process.output))
        self.shown = max([self.shown, *shown])
        return Kill("command", was_in(stacks, "make_calls"))

    def kill_database(self):
        """No call may be made twice for this, since the replies wait in memory."""
        self.start()
        self._speed_up(self._stage.services)
        is_inside = self._progress().is_moving
        crash_server(self._stage.workspace.engine)
        self._delay = _SLOW_SECONDS
        self._wait_for_a_call(self._stage.services)
        return Kill("PostgreSQL", is_inside)

    def _note_kill(self, victim):
        """Only a process that was making calls may cause any to be made again."""
        self._calls_cut_off += _CONCURRENCY * (victim == self.caller)

    def go_on(self):
        """Nobody has to do anything."""

    def check(self):
        stored = select(Cell.id, Revision.prompt, Response.text, func.count(Label.id))
        stored = stored.select_from(Response).join(Cell).join(Revision).join(Run).outerjoin(Label)
        stored = stored.where(Run.project_id == self.project.id)
        with self._stage.workspace.read() as db:
            rows = db.exec(stored.group_by(Response.id, Cell.id, Revision.prompt)).all()
        texts = {cell: text for cell, _, text, _ in rows}
        assert len(texts) == len(rows), "A cell has two responses."
        assert self.seen.items() <= texts.items(), "A response that was shown is lost."
        assert len(texts) - self._answers >= self.shown, f"{self.shown} answers were shown."
        for _, prompt, text, labels in rows:
            assert text.startswith(f"{prompt} has"), f"{prompt} has the response {text!r}."
            assert labels == 1, f"The response to {prompt} has {labels} labels."
        self.seen = texts

    def finish(self):
        self._end_run()
        return {
            "answers": self._answers,
            "calls made twice, as they were in flight": self._repeated,
        }

    def start(self):
        """A new run, unless this one has enough left for a kill to fall in."""
        if self._name is None or self._progress().unasked < _CELLS / 3:
            self._end_run()
            self._name = f"run {next(self._names)}"
            model = ("--model=openai/loopback", f"--api-base={self._server.url}")
            flags = (f"--concurrency={_CONCURRENCY}", "--project=Runs", "--detach")
            self._stage.succeed("run", "--name", self._name, *model, *flags)

    def _speed_up(self, callers):
        """And waits for a random one of the next few calls."""
        self._wait_for_a_call(callers)
        self._delay = _QUICK_SECONDS
        wanted = len(self._server.requests) + self._stage.random.randint(4, 20)
        wait_for(lambda: len(self._server.requests) >= wanted)

    def _wait_for_a_call(self, callers):
        earlier = len(self._server.requests)
        wait_for(lambda: len(self._server.requests) > earlier and self.caller in callers)

    def _end_run(self):
        if self._name is None:
            return
        self._delay = 0
        wait_for(lambda: time.sleep(0.5) or self._progress().status == "ended")
        self._delay = _SLOW_SECONDS
        self.check()
        assert self._progress().answered == _CELLS, f"{self._name} ended with cells unanswered."
        asked = Counter(map(prompt_of, self._server.requests))
        repeated = asked.total() - len(asked)
        assert repeated <= self._calls_cut_off, (
            f"{repeated} calls were made twice, and at most {self._calls_cut_off} were cut off."
        )
        self._answers, self._repeated = self._answers + _CELLS, self._repeated + repeated
        self._name, self.shown, self._calls_cut_off = None, 0, 0
        self._server.requests.clear()
        self._server.headers.clear()

    def _progress(self):
        scope = (self._stage.workspace, OPERATOR)
        return run_progress(*scope, find_run(*scope, self.project.id, self._name))
