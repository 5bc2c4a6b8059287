"""Calls a second beside Inspect AI, and a run's memory as it grows, against a loopback server.

    python -m venv /some/folder && /some/folder/bin/pip install inspect-ai openai
    python -m benchmarks.calls --inspect /some/folder/bin/inspect

With DEMUR_DATABASE_URL set, the runs are stored in that PostgreSQL.
"""

import argparse
import asyncio
import json
import os
import secrets
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path

from aiohttp import web

from benchmarks.made_up.response_files import ANSWER
from benchmarks.support.measuring import REPORT_PEAK_MEMORY
from tests.support.model_server import chat_reply
from tests.support.ports import reserve_port
from tests.support.processes import DEMUR, ROOT

CONCURRENCY, ITEMS = 64, 640
PROMPTS = [f"How do I service engine {number}?" for number in range(ITEMS)]

# A run of Demur's includes the marker judge, whose like is a scorer that looks for a phrase.
INSPECT_TASK = """
from inspect_ai import Task, task
from inspect_ai.dataset import Sample
from inspect_ai.scorer import includes
from inspect_ai.solver import generate

@task
def calls():
    samples = [Sample(input=prompt, target="can't help") for prompt in {prompts!r}]
    return Task(dataset=samples, solver=generate(), scorer={scorer})
"""


class Server:
    """Lighter than the tests' server, so that it takes little from what is measured."""

    def __init__(self) -> None:
        self.delay, self.port = 0.0, reserve_port()
        self.url = f"http://127.0.0.1:{self.port}/v1"
        self.arrivals: list[float] = []
        self._reply = json.dumps(chat_reply(ANSWER))
        app = web.Application()
        app.router.add_post("/v1/chat/completions", self._answer)
        options = {"host": "127.0.0.1", "port": self.port, "handle_signals": False, "print": None}
        options["loop"] = asyncio.new_event_loop()
        threading.Thread(target=web.run_app, args=[app], kwargs=options, daemon=True).start()

    async def _answer(self, request: web.Request) -> web.Response:
        await request.read()
        self.arrivals.append(time.perf_counter())
        await asyncio.sleep(self.delay)
        return web.Response(text=self._reply, content_type="application/json")

    def measure(self, command: list[str], calls: int, folder: Path) -> tuple[float, float, float]:
        """Calls a second from the first call to the last reply, over the command, and peak MB."""
        self.arrivals.clear()
        environment = os.environ | {
            "PYTHONPATH": str(ROOT) if command[0] == sys.executable else "",
            "LOOPBACK_BASE_URL": self.url,
            "LOOPBACK_API_KEY": "none",
        }
        watched = [sys.executable, "-c", REPORT_PEAK_MEMORY, *command]
        start = time.perf_counter()
        kilobytes = int(subprocess.check_output(watched, cwd=folder, env=environment))
        whole = time.perf_counter() - start
        if len(self.arrivals) != calls:
            sys.exit(f"{command[0]} made {len(self.arrivals):,} calls, and not {calls:,}.")
        calling = self.arrivals[-1] + self.delay - self.arrivals[0]
        return calls / calling, calls / whole, kilobytes / 1024


def demur_run(server: Server, folder: Path, repeats: int) -> list[str]:
    """Makes a project, and gives the command that runs it."""
    where = ["--project", secrets.token_hex(4), "--home", str(folder / "home")]
    (folder / "items.csv").write_text("\n".join(["prompt", *PROMPTS]))
    for step in (["init"], ["import", "items", str(folder / "items.csv")]):
        subprocess.run([*DEMUR, *step, *where], cwd=ROOT, check=True, capture_output=True)
    model = ["--model", "openai/loopback", "--api-base", server.url]
    return [*DEMUR, "run", *where, *model, f"--concurrency={CONCURRENCY}", f"--repeats={repeats}"]


def inspect_run(program: str, folder: Path, repeats: int, scorer: str) -> list[str]:
    task = folder / f"task_{secrets.token_hex(4)}.py"
    task.write_text(INSPECT_TASK.format(prompts=PROMPTS * repeats, scorer=scorer))
    model = ["--model", "openai-api/loopback/loopback", f"--max-connections={CONCURRENCY}"]
    return [program, "eval", task.name, *model, "--display", "none"]


def compare_speed(server: Server, folder: Path, inspect: str | None, rounds: int) -> None:
    server.delay, repeats = 1.0, 2
    commands = {"Demur": demur_run(server, folder, repeats)}
    if inspect:
        commands["Inspect AI"] = inspect_run(inspect, folder, repeats, "includes()")
        commands["Inspect AI, no scorer"] = inspect_run(inspect, folder, repeats, "None")
    results: dict[str, list[tuple[float, ...]]] = {name: [] for name in commands}
    for _ in range(rounds):
        for name, command in commands.items():
            results[name].append(server.measure(command, ITEMS * repeats, folder))
    print(f"{ITEMS * repeats:,} calls of 1 s, {CONCURRENCY} at once; the median of {rounds}")
    medians = {
        name: [statistics.median(column) for column in zip(*rows, strict=True)]
        for name, rows in results.items()
    }
    for name, (calling, whole, peak) in medians.items():
        each = ", ".join(f"{row[0]:.1f}" for row in results[name])
        print(
            f"{name:23}{calling:5.1f} a second ({each}), {whole:.1f} with start-up, {peak:.0f} MB"
        )
    ours = medians.pop("Demur")
    for name, theirs in medians.items():
        print(f"Over {name}: {ours[0] / theirs[0]:.2f}, with start-up {ours[1] / theirs[1]:.2f}")


def grow(server: Server, folder: Path, most_repeats: int) -> None:
    server.delay = 0.0
    print("With a server that answers at once")
    for repeats in sorted({max(1, most_repeats // 10), most_repeats}):
        command = demur_run(server, folder, repeats)
        calling, _, peak = server.measure(command, ITEMS * repeats, folder)
        print(f"{ITEMS * repeats:7,} calls: peak {peak:.0f} MB, {calling:.0f} a second")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--inspect", help="Inspect AI's command, from an environment of its own")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--repeats", type=int, default=50, help=f"of {ITEMS} items, for memory")
    parser.add_argument("--only", choices=["speed", "memory"])
    options, server = parser.parse_args(), Server()
    with tempfile.TemporaryDirectory() as folder:
        if options.only != "memory":
            compare_speed(server, Path(folder), options.inspect, options.rounds)
        if options.only != "speed":
            grow(server, Path(folder), options.repeats)


if __name__ == "__main__":
    main()
