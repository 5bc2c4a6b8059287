"""The image and its containers, played in a folder by plain processes, where there is no Docker.

The steps come from the Dockerfile, with its paths moved into the folder. A new virtual environment
stands in for the base image. Nothing runs as root, so no account is made.
"""

import json
import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

from tests.support.container_files import is_admitted, stages
from tests.support.processes import ROOT
from tests.support.programs import IS_ROOT

_PATHS = re.compile(r"(?<![\w/.])/(?:opt|source|data|dev/shm)\b")
_ACCOUNTS = re.compile(r"\b(?:group|user)add [^&]*| -[og] demur\b")
# How this machine reaches its package index.
_PASSED_ON = re.compile(r"PIP_.*|SSL_CERT_.*|\w+_PROXY", re.IGNORECASE)
_NOBODY = 65534
_STRANGER = {"user": _NOBODY, "group": _NOBODY, "extra_groups": []} if IS_ROOT else {}


def hand_over(path):
    if IS_ROOT:
        subprocess.run(["chown", "-R", f"{_NOBODY}:{_NOBODY}", path], check=True)
    return path


def start(command, **options):
    return subprocess.Popen(list(map(str, command)), text=True, **_STRANGER, **options)


def run(command, **options):
    process = start(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, **options)
    output = process.communicate()[0]
    return subprocess.CompletedProcess(command, process.returncode, output)


def check(command, **options):
    ended = run(command, **options)
    assert ended.returncode == 0, f"{command}\n{ended.stdout}"
    return ended.stdout


class Image:
    def __init__(self, folder, python, arguments):
        self.folder, self.root, self._arguments = folder, folder / "root", arguments
        self.settings = {}
        self._copy_context()
        hand_over(folder)
        check([python, "-m", "venv", folder / "base"], cwd=folder)
        for stage in stages():
            self._build(stage)
        # In the image it belongs to root.
        subprocess.run(["chmod", "-R", "a-w", self.root / "opt"], check=True)

    def inside(self, text):
        return _PATHS.sub(lambda path: f"{self.root}{path[0]}", text)

    def _copy_context(self):
        for top in ROOT.iterdir():
            below = [] if top.name.startswith(".") else top.rglob("*")
            for path in (each.relative_to(ROOT) for each in [top, *below] if each.is_file()):
                if is_admitted(path):
                    (self.folder / "context" / path).parent.mkdir(parents=True, exist_ok=True)
                    shutil.copy(ROOT / path, self.folder / "context" / path)

    def _build(self, stage):
        passed_on = {name: v for name, v in os.environ.items() if _PASSED_ON.fullmatch(name)}
        self.environment = {"PATH": f"{self.folder}/base/bin:/usr/bin:/bin", "LANG": "C.UTF-8"}
        self.environment["HOME"], self.workdir = str(self.root / "home"), self.root
        check(["mkdir", "-p", *(self.root / each for each in ("opt", "dev/shm", "home"))])
        for instruction, rest in stage[1:]:
            rest = self.inside(rest)
            if instruction == "RUN":
                command = _ACCOUNTS.sub(lambda found: "" if found[0][0] == " " else "true ", rest)
                check(["sh", "-c", command], cwd=self.workdir, env=passed_on | self.environment)
            else:
                self._follow(instruction, rest)
        if name := stage[0][1].partition(" AS ")[2]:
            self.root.rename(self.folder / name)

    def _follow(self, instruction, rest):
        if instruction in ("ARG", "ENV"):
            for name, _, value in (each.partition("=") for each in shlex.split(rest)):
                value = value.replace("$PATH", self.environment["PATH"])
                given = self._arguments if instruction == "ARG" else {}
                self.environment[name] = given.get(name, value)
        elif instruction == "WORKDIR":
            self.workdir = Path(rest)
            check(["mkdir", "-p", rest])
        elif instruction == "COPY":
            *sources, target = rest.split()
            if sources[0].startswith("--from="):
                earlier = self.folder / sources.pop(0).removeprefix("--from=")
                sources = [earlier / Path(each).relative_to(self.root) for each in sources]
            else:
                sources = [f"{self.folder}/context/{each}" for each in sources]
            check(["cp", "-R", *sources, target], cwd=self.workdir)
        elif instruction in ("HEALTHCHECK", "ENTRYPOINT", "CMD"):
            self.settings[instruction] = json.loads(rest[rest.index("[") :])
        else:
            assert instruction in ("USER", "VOLUME", "EXPOSE"), f"{instruction} is not rehearsed"


class Container:
    def __init__(self, image, name, arguments, environment):
        own = image.folder / f"container-{name}"
        check(["mkdir", own])
        self._image, self._log = image, own / "log"
        self._place = {"cwd": image.workdir, "env": image.environment | environment}
        # As each container has a /dev/shm of its own.
        self._place["env"]["DEMUR_HEALTH_FILE"] = str(own / "health")
        with self._log.open("w") as log:
            command = [*image.settings["ENTRYPOINT"], *arguments]
            self.process = start(command, stdout=log, stderr=log, **self._place)

    @property
    def output(self):
        return self._log.read_text()

    def says(self, text):
        assert self.process.poll() is None, self.output
        return text in self.output

    def is_healthy(self):
        return run(self._image.settings["HEALTHCHECK"], **self._place).returncode == 0

    def execute(self, *command, **options):
        return check(command, **self._place, **options)

    def stop(self):
        self.process.terminate()
        try:
            return self.process.wait(60)
        finally:
            self.process.kill()
