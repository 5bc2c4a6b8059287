"""Fuzzes each target in turn with atheris. `scripts/fuzz` runs this."""

import argparse
import hashlib
import os
import random
import sys
import tempfile
import time
import traceback
from pathlib import Path

import atheris

with atheris.instrument_imports(
    include=["core", "exports.release", "pages.reading"], enable_loader_override=False
):
    from tests.fuzz.mutations import stretcher, with_odd_value
    from tests.fuzz.target import Bench
    from tests.fuzz.targets import TARGETS

# Four times the input may take four times as long. Quadratic work takes sixteen.
SHORT, LONG, MOST_GROWTH, NOTICEABLE_SECONDS = 10_000, 40_000, 9, 0.15
SHARE_FOR_STRETCHING = 0.3
HANG_SECONDS = 120


class Session:
    """Goes on after a finding, and keeps one input for each place that failed."""

    def __init__(self, target, bench, kept, seconds):
        self.target, self.bench, self.kept, self.seconds = target, bench, kept, seconds
        self.seeds = target.seeds(bench)
        self.executions, self.found = 0, set()
        self.seconds_on(self.seeds[0])  # What is loaded or compiled at first use is not counted.
        self.started = time.process_time()

    def fuzz(self):
        corpus = self.kept / "corpus" / self.target.name
        corpus.mkdir(parents=True, exist_ok=True)
        for data in (*self.seeds, *self.target.findings()):
            (corpus / hashlib.sha1(data).hexdigest()).write_bytes(data)
        longest = max(map(len, self.seeds)) + 8_000
        options = [f"-max_len={longest}", "-len_control=0", f"-timeout={HANG_SECONDS}"]
        options += ["-verbosity=0", f"-artifact_prefix={self.kept}/{self.target.name}-"]
        atheris.Setup(["fuzz", str(corpus), *options], self.try_one, custom_mutator=mutate)
        atheris.Fuzz()

    def try_one(self, data):
        self.seconds_on(data)
        if time.process_time() - self.started > self.seconds * (1 - SHARE_FOR_STRETCHING):
            self.stretch()
            print(
                f"{self.target.name:22} {self.executions:9,} executions {len(self.found):3} found"
            )
            sys.stdout.flush()
            os._exit(bool(self.found))  # libFuzzer has no other way to stop at a time of CPU.

    def stretch(self):
        while time.process_time() - self.started < self.seconds:
            seed = random.choice(self.seeds)
            sized = stretcher(seed, random)
            if (seconds := self.seconds_on(sized(LONG))) > NOTICEABLE_SECONDS:
                quick = self.seconds_on(sized(SHORT))
                if seconds > MOST_GROWTH * quick and self.seconds_on(sized(LONG)) > seconds / 2:
                    self.keep(seed, sized(LONG), f"{quick:.2f} s grew to {seconds:.2f} s")

    def seconds_on(self, data):
        self.executions += 1
        start = time.process_time()
        try:
            self.target.run(self.bench, data)
        except Exception as error:
            frames = traceback.extract_tb(error.__traceback__)
            last = [each for each in frames if each.filename.startswith(str(Path.cwd()))]
            last = [each for each in last if "site-packages" not in each.filename][-1]
            place = f"{type(error).__name__} at {last.filename}:{last.lineno}"
            self.keep(place, data, f"{place}: {str(error)[:150]!a}")
        return time.process_time() - start

    def keep(self, kind, data, what):
        if kind not in self.found:
            self.found.add(kind)
            path = self.kept / "findings" / self.target.name / hashlib.sha1(data).hexdigest()[:8]
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data)
            print(f"  {path}: {what}", flush=True)


def mutate(data, most, seed):
    chance = random.Random(seed)
    changed = chance.random() < 0.7 and with_odd_value(data, chance)
    return changed[:most] if changed else atheris.Mutate(data, most)


def has_findings(target, bench, asked):
    """In a process of its own, since libFuzzer can start only once in each."""
    if child := os.fork():
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        if status not in (0, 1):
            print(f"{target.name} hung or crashed. Its input is in {asked.keep}.", flush=True)
        return status != 0
    try:
        Session(target, bench, asked.keep, asked.seconds).fuzz()
    except Exception:
        traceback.print_exc()
    os._exit(2)


def main():
    parser = argparse.ArgumentParser("scripts/fuzz")
    parser.add_argument("targets", nargs="*", help=f"all, or some of: {', '.join(TARGETS)}")
    parser.add_argument("--seconds", type=float, default=20, help="of CPU, for each target")
    parser.add_argument("--keep", type=Path, default=".venv/fuzz", help="for corpus and findings")
    asked = parser.parse_args()
    if unknown := set(asked.targets) - set(TARGETS):
        parser.error(f"there is no target {', '.join(unknown)}")
    os.environ.pop("DEMUR_DATABASE_URL", None)
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder))
        found = [has_findings(TARGETS[name], bench, asked) for name in asked.targets or TARGETS]
    sys.exit(any(found))


if __name__ == "__main__":
    main()
