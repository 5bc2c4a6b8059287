"""The real Inspect AI, in an environment of its own, since its packages clash with Demur's."""

import os
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path

from filelock import FileLock

REQUIREMENTS = Path(__file__).parents[2] / "requirements-inspect.txt"


@cache
def inspect_python():
    """Made on first use, and again when the pins change."""
    folder = REQUIREMENTS.with_name(".venv-inspect") / "env"
    python, stamp = folder / "bin" / "python", folder / "installed"
    wanted = f"{sys.version}\n{folder}\n{REQUIREMENTS.read_text()}"
    with FileLock(f"{folder}.lock"):
        if not stamp.exists() or stamp.read_text() != wanted:
            venv = [sys.executable, "-m", "venv", "--clear", "--without-pip", folder]
            subprocess.run(venv, check=True)
            _install(python)
            stamp.write_text(wanted)
    return python


def _install(python):
    pinned = ["--quiet", "--no-deps", "-r", REQUIREMENTS]
    uv = shutil.which(os.environ.get("UV", ""))
    if not uv or subprocess.run([uv, "pip", "install", "--python", python, *pinned]).returncode:
        pip = [sys.executable, "-m", "pip", "--disable-pip-version-check", "--python", python]
        subprocess.run([*pip, "install", "--no-compile", *pinned], check=True, timeout=900)


def run_inspect(folder, server, *arguments):
    """Runs Python there, as a user with no Demur would. `openai-api/lab/NAME` is the server."""
    environment = {
        "PATH": os.environ["PATH"],
        "HOME": str(folder),
        "LAB_BASE_URL": server.url,
        "LAB_API_KEY": "none",
        "INSPECT_DISPLAY": "plain",
        "COLUMNS": "200",
    }
    command = [inspect_python(), *map(str, arguments)]
    return subprocess.run(
        command, cwd=folder, env=environment, capture_output=True, text=True, timeout=300
    )


def inspect_eval(folder, server, *arguments):
    return run_inspect(folder, server, inspect_python().with_name("inspect"), "eval", *arguments)
