"""Reads the Dockerfile and .dockerignore, as far as this project uses their syntax."""

import re
from pathlib import Path

from tests.support.processes import ROOT


def stages():
    """Each is a list of (instruction, the rest of its line), and starts with FROM."""
    text = re.sub(r"(?m)^\s*#.*\n", "", (ROOT / "Dockerfile").read_text())
    found = []
    for line in filter(None, re.sub(r"\s*\\\n\s*", " ", text).splitlines()):
        instruction, rest = line.split(" ", 1)
        if instruction == "FROM":
            found.append([])
        found[-1].append((instruction, rest))
    return found


def is_admitted(path):
    """The last pattern that matches the path, or a folder above it, decides."""
    admitted, path = True, Path(path)
    for line in (ROOT / ".dockerignore").read_text().splitlines():
        if line and not line.startswith("#"):
            pattern = re.escape(line.removeprefix("!")).replace(r"\*\*/", "(.*/)?")
            if re.fullmatch(pattern.replace(r"\*", "[^/]*") + "(/.*)?", path.as_posix()):
                admitted = line.startswith("!")
    return admitted
