"""Timing a call, and the time and peak memory of a command."""

import subprocess
import sys
import time
from collections.abc import Callable
from typing import Any

from tests.support.processes import DEMUR, ROOT

# A process starts with its parent's peak, so the command is run from one that is small.
REPORT_PEAK_MEMORY = """
import resource, subprocess, sys
ran = subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
if ran.returncode:
    sys.exit(f"It ended with status {ran.returncode}: {ran.stderr[-2000:]}")
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def timed(title: str, action: Callable[[], Any]) -> Any:
    start = time.perf_counter()
    result = action()
    print(f"{title:32} {time.perf_counter() - start:5.2f} s")
    return result


def measure(title: str, *arguments: object) -> None:
    """Runs `demur` with these arguments."""
    start = time.perf_counter()
    command = [sys.executable, "-c", REPORT_PEAK_MEMORY, *DEMUR, *map(str, arguments)]
    kilobytes = int(subprocess.check_output(command, cwd=ROOT))
    print(f"{title:28} {time.perf_counter() - start:6.1f} s {kilobytes / 1024:6.0f} MB")
