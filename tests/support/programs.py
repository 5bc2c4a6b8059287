"""Finds Chromium, PostgreSQL and nginx. Run as a module, it installs them where it can."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

IS_ROOT = hasattr(os, "geteuid") and os.geteuid() == 0
# The same engine without the windows and toolbars, which cost a third of a browser test's CPU.
SHELL = "chromium-headless-shell"


def find_chromium():
    names = [os.environ.get("CHROMIUM"), SHELL, "chromium", "chromium-browser", "google-chrome"]
    if found := next(filter(None, map(shutil.which, filter(None, names))), None):
        return found
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        own = playwright.chromium.executable_path
    return own if Path(own).exists() else None


def find_postgres():
    """The folder of its server programs."""
    on_path = shutil.which("initdb")
    found = [*sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb")), *filter(None, [on_path])]
    return Path(found[0]).resolve().parent if found else None


def find_nginx():
    return shutil.which("nginx") or shutil.which("/usr/sbin/nginx")


def missing(program):
    """CI must not pass by skipping."""
    import pytest

    (pytest.fail if os.environ.get("CI") else pytest.skip)(
        f"needs {program}, which is not installed"
    )


def install_from_debian():
    """It needs no Python package, so it can run while those are installed."""
    found = {
        SHELL: os.environ.get("CHROMIUM") or shutil.which(SHELL),
        "postgresql": find_postgres(),
        "nginx": find_nginx(),
    }
    packages = [package for package, path in found.items() if not path]
    if packages and IS_ROOT and shutil.which("apt-get"):
        quietly = os.environ | {"DEBIAN_FRONTEND": "noninteractive"}
        subprocess.run(["apt-get", "update", "-qq"], env=quietly)
        # The shell recommends a hundred packages, of which pages need only the fonts.
        install = ["apt-get", "install", "-y", "-qq", "--no-install-recommends"]
        # One by one, so that a release without the shell still gets PostgreSQL.
        for package in packages:
            fonts = ["fonts-liberation"] if package == SHELL else []
            subprocess.run([*install, package, *fonts], env=quietly)


def install_missing():
    install_from_debian()
    if not find_chromium():
        subprocess.run([sys.executable, "-m", "playwright", "install", "chromium"])


if __name__ == "__main__":
    install_missing()
