"""These install every package anew, so only scripts/test-image runs them."""

import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

from tests.image.rehearsal import Image
from tests.support.processes import ROOT

AWKWARD_PASSWORD = "p@ss:/#?%20 $HOME&="


@pytest.fixture(scope="session")
def folder():
    if not os.environ.get("IMAGE_PYTHON"):
        pytest.skip("rehearses the image, which takes minutes: run scripts/test-image")
    # Not under pytest's folder, which only its owner may enter.
    made = Path(tempfile.mkdtemp(prefix="demur-image-"))
    made.chmod(0o755)
    yield made
    subprocess.run(["chmod", "-R", "u+w", made], check=True)
    shutil.rmtree(made)


@pytest.fixture(scope="session")
def read_compose(folder):
    """By Compose itself, with the example's settings and these lines after them."""

    def read(*lines):
        shutil.copy(ROOT / "compose.yaml", folder)
        example = (ROOT / "deploy" / "env.example").read_text()
        (folder / ".env").write_text("\n".join([example, *lines]))
        compose = ["docker-compose"] if shutil.which("docker-compose") else ["docker", "compose"]
        command = [*compose, "config", "--format", "json"]
        return subprocess.run(command, cwd=folder, capture_output=True, text=True)

    return read


@pytest.fixture(scope="session")
def services(read_compose):
    extras = os.environ.get("EXTRAS", "")
    read = read_compose(
        f"POSTGRES_PASSWORD='{AWKWARD_PASSWORD}'",
        f"DEMUR_EXTRAS={extras}",
        "OPENAI_API_KEY='key-from-the-file'",
        "DEMUR_PUBLIC_URL=https://example.org/demur",
    )
    assert read.returncode == 0, read.stderr
    # It prints a file that could be read again, in which a dollar sign is doubled.
    return json.loads(read.stdout.replace("$$", "$"))["services"]


@pytest.fixture(scope="session")
def image(folder, services):
    return Image(folder, os.environ["IMAGE_PYTHON"], services["app"]["build"]["args"])
