"""Kill, check, start again, go on, check: until enough kills have fallen inside some work."""

from collections import Counter
from contextlib import ExitStack, closing
from itertools import count

from tests.crashes.browser import Browser
from tests.crashes.imports import Imports
from tests.crashes.integrity import check_integrity
from tests.crashes.labeling import Labeling
from tests.crashes.releases import Releases
from tests.crashes.runs import Runs
from tests.crashes.stage import Stage
from tests.support.model_server import ModelServer


class Trial(ExitStack):
    def __init__(self, folder, seed, kills):
        super().__init__()
        self.stage = stage = self.enter_context(closing(Stage(folder, seed)))
        browser, server = self.enter_context(Browser(stage.url)), self.enter_context(ModelServer())
        self.labeling = Labeling(stage, size=200 + 40 * kills)
        self.imports, self.releases = Imports(stage, browser), Releases(stage, browser)
        self.runs = Runs(stage, server)
        self._activities = (self.labeling, self.imports, self.runs, self.releases)
        self._wanted = kills
        # By activity, victim, and whether it fell inside.
        self.kills = Counter()

    def rounds(self):
        """Tells of each kill, once all that it could have harmed is checked."""
        self.stage.start_services()
        self.runs.start()
        for number, (activity, strike) in zip(count(1), self._strikes()):
            name, kill = type(activity).__name__.lower(), strike()
            self.kills[name, kill.victim, kill.is_inside] += 1
            # With the whole machine down, nothing holds a lock or an open database.
            if kill.victim == "app" and self.stage.random.random() < 0.3:
                self.stage.kill("worker")
                self.kills[name, "worker, with the app", kill.is_inside] += 1
            self.check()
            check_integrity(self.stage.workspace)
            self.stage.start_services()
            activity.go_on()
            activity.check()
            self.stage.check_logs()
            yield f"{number}: {name}, {kill.victim}, {'inside' if kill.is_inside else 'outside'}"

    def _strikes(self):
        deck = [
            *[(self.labeling, self.labeling.kill_app)] * 4,
            *[(self.runs, self.runs.kill_caller)] * 4,
            (self.runs, self.runs.kill_command),
            *[(each, each.kill_command) for each in (self.imports, self.releases)] * 2,
            *[(each, each.kill_app) for each in (self.imports, self.releases)],
        ]
        if self.stage.workspace.engine.dialect.name == "postgresql":
            deck.append((self.runs, self.runs.kill_database))
        while True:
            for strike in self.stage.random.sample(deck, len(deck)):
                if self.counted >= self._wanted:
                    return
                assert self.kills.total() < 20 + 10 * self._wanted, "Too few kills fall inside."
                yield strike

    @property
    def counted(self):
        """Kills of Demur's processes that fell inside their work."""
        return sum(
            kills
            for (_, victim, is_inside), kills in self.kills.items()
            if is_inside and victim in ("app", "worker", "command")
        )

    def check(self):
        for activity in self._activities:
            activity.check()

    def finish(self):
        """Counts what was acknowledged."""
        totals = {name: n for each in self._activities for name, n in each.finish().items()}
        self.check()
        self.stage.check_logs()
        left = [*self.stage.home.glob("locks/job-????????????????????????")]
        left += (self.stage.folder / "temporary").iterdir()
        assert not left, f"Kills have left {left}."
        return totals
