"""Running benchmarks in turn, each in a process of its own, and reporting in Markdown."""

import os
import platform
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path

from benchmarks.suite.registry import Benchmark, Given, Setting
from benchmarks.suite.sizes import Size
from benchmarks.suite.stock import NotBuilt, Place, Stock
from tests.support.processes import ROOT
from tests.support.programs import find_chromium

Write = Callable[[str], None]


@dataclass(frozen=True)
class Ending:
    words: str
    failed: bool = False
    seconds: float = 0.0


def run_all(
    benchmarks: Sequence[Benchmark],
    sizes: Sequence[Size],
    peers: Setting,
    stock: Stock,
    write: Write,
) -> bool:
    """Whether none failed. A failure does not stop the rest."""
    database = "PostgreSQL" if stock.new_database else "SQLite"
    write(f"# Benchmarks\n\n{datetime.now(UTC):%Y-%m-%d}, on {database}, {_machine()}.\n")
    for size in sizes:
        write(f"- {size.name}: {size}")
    turns = [(each, size) for size in sizes for each in benchmarks if each.has_size]
    turns += [(each, sizes[0]) for each in benchmarks if not each.has_size]
    endings = {}
    for benchmark, size in turns:
        title = f"{benchmark.name}, {size.name}" if benchmark.has_size else benchmark.name
        write(f"\n## {title}\n")
        endings[title] = ending = _run(benchmark, replace(peers, size=size), stock, write)
        write(f"{ending.words}.")
    write("\n## Summary\n\n| Benchmark | Seconds | How it ended |\n|---|---|---|")
    for title, ending in endings.items():
        write(f"| {title} | {ending.seconds:.0f} | {ending.words} |")
    return not any(ending.failed for ending in endings.values())


def _run(benchmark: Benchmark, setting: Setting, stock: Stock, write: Write) -> Ending:
    if cause := _obstacle(benchmark, setting, stock):
        return Ending(f"Not run, since {cause}")
    try:
        with stock.lend(benchmark.given, setting.size) as place:
            began = time.perf_counter()
            status = _relay(benchmark, setting, place, write)
            seconds = time.perf_counter() - began
    except NotBuilt:
        return Ending("FAILED, since its workspace could not be built", failed=True)
    if status:
        return Ending(f"FAILED with status {status}", failed=True, seconds=seconds)
    left_out = benchmark.leaves_out(setting)
    return Ending(f"Ran without {left_out}" if left_out else "Ran", seconds=seconds)


def _obstacle(benchmark: Benchmark, setting: Setting, stock: Stock) -> str:
    if benchmark.only_sqlite and stock.new_database:
        return "it works on SQLite alone"
    if benchmark.needs_browser and not find_chromium():
        return "it needs Chromium: install it, or name it in CHROMIUM"
    if benchmark.given is not Given.NOTHING and sys.platform != "linux":
        return "it reads a process's time and memory as Linux gives them"
    return benchmark.lacks(setting)


def _relay(benchmark: Benchmark, setting: Setting, place: Place, write: Write) -> int:
    home = [place.home] if place.home else []
    arguments = ["-m", f"benchmarks.{benchmark.name}", *home, *benchmark.arguments(setting)]
    write(f"```\n$ python {' '.join(map(str, arguments))}")
    with subprocess.Popen(
        [sys.executable, "-u", *map(str, arguments)],
        cwd=ROOT,
        env=place.environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="backslashreplace",
    ) as process:
        for line in process.stdout:
            write(line.rstrip("\n"))
    write("```\n")
    return process.returncode


def _machine() -> str:
    described = Path("/proc/cpuinfo")
    lines = described.read_text().splitlines() if described.exists() else []
    names = (line.partition(":")[2].strip() for line in lines if line.startswith("model name"))
    processor = next(names, platform.machine())
    return f"{os.cpu_count()} cores of {processor}, with Python {platform.python_version()}"
