"""Releases by command and on the page. A folder is whole or absent, and so is a version."""

import io
import zipfile

import pyarrow.parquet as pq

from core.accounts.actor import OPERATOR
from core.releases.stored import list_releases
from db.enums import Role
from exports.release.building import release_as_zip
from exports.release.manifest import check_folder
from tests.crashes.aim import Aim, Kill, was_in
from tests.support.team import add_responses, numbered_responses

ROWS = 1500
_WORK = ("release_to_folder", "make_release", "release_as_zip")


class Releases:
    def __init__(self, stage, browser):
        self._stage, self._browser, self.project = stage, browser, stage.project("Releases")
        add_responses(stage.workspace, self.project, numbered_responses(ROWS))
        _, self._token = stage.person("releaser", [Role.LEAD], self.project)
        self._command_aim, self._page_aim, self._zip_aim = (Aim(stage.random) for _ in range(3))
        self.out = stage.folder / "releases"
        self.out.mkdir()
        self.versions, self.acknowledged, self.written = [], set(), set()
        self._was_downloading = False

    def kill_command(self):
        version = self.new_version()
        process = self._stage.command(*self._arguments(version))
        self._command_aim.wait(lambda: '"files"' in process.output or not process.is_alive)
        stacks = self._stage.kill(process)
        assert process.wait() <= 0, process.output
        if is_done := '"files"' in process.output:
            self.acknowledged.add(version)
            self.written.add(version)
        return Kill("command", not is_done and was_in(stacks, *_WORK))

    def kill_app(self):
        """While it makes the version, or else while it packs the download."""
        version = self.new_version()
        self._was_downloading = self._stage.random.random() < 0.4
        with self._browser.page(f"release?project={self.project.id}", self._token) as tab:
            tab.fill("Version", version)
            tab.press("Make the release")
            success = tab.page.get_by_text(f"Version {version} is ready")
            if self._was_downloading:
                success.wait_for()
                self._wait_in_download(tab)
            else:
                self._page_aim.wait(success.count)
            stacks = self._stage.kill("app")
            if self._was_downloading or success.count():
                self.acknowledged.add(version)
        return Kill("app", was_in(stacks, *_WORK))

    def _wait_in_download(self, tab):
        downloads = []
        tab.page.on("download", lambda download: downloads.append(download))
        tab.settle()
        tab.page.get_by_role("button", name="Download").click()
        # Playwright hands over events only while it waits.
        self._zip_aim.wait(lambda: tab.page.wait_for_timeout(1) or downloads)

    def go_on(self):
        """The same version again, by command, and as the page's download builds it."""
        version = self.versions[-1]
        self._stage.succeed(*self._arguments(version))
        self.acknowledged.add(version)
        self.written.add(version)
        if self._was_downloading:
            packed = release_as_zip(self._stage.workspace, OPERATOR, self._made()[0])
            manifest = zipfile.ZipFile(io.BytesIO(packed)).read("manifest.json")
            assert manifest == (self.out / version / "manifest.json").read_bytes(), (
                "Two builds differ."
            )
            self._was_downloading = False
        for folder in (self.out, self._stage.home):
            left = [path for path in folder.glob(".demur-partial-*/*") if path.name != "lock"]
            assert not left, f"The next release did not remove {left}."

    def check(self):
        made = [release.version for release in self._made()]
        assert len(made) == len(set(made)), f"A version is doubled: {made}"
        assert self.acknowledged <= set(made), f"{self.acknowledged - set(made)} is lost."
        for version in self.versions:
            folder = self.out / version
            if version in self.written or folder.exists():
                assert version in made, f"{folder} holds a version that the workspace lacks."
                assert not (faults := check_folder(folder).faults), f"{folder}: {faults}"
                files = folder.glob("data/**/*responses*.parquet")
                rows = sum(pq.read_metadata(file).num_rows for file in files)
                assert rows == ROWS, f"{folder} has {rows} responses."

    def finish(self):
        return {"releases": len(self.acknowledged)}

    def _made(self):
        return list_releases(self._stage.workspace, OPERATOR, self.project.id)

    def new_version(self):
        self.versions.append(f"1.0.{len(self.versions)}")
        return self.versions[-1]

    def _arguments(self, version):
        return "release", version, "--out", self.out / version, "--project=Releases", "--json"
