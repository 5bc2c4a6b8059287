"""Label Studio as the desk's peer: on loopback, with no telemetry, and as it is set by default."""

import asyncio
import json
import os
import secrets
import subprocess
import urllib.request
from itertools import islice
from pathlib import Path
from typing import Any, Self

from playwright.async_api import Browser

from benchmarks.made_up.desk_texts import made_up_responses
from benchmarks.support.desk_timing import PAUSE_SECONDS, Failed, Press, Stopwatch, own_page
from tests.support.ports import reserve_port
from tests.support.processes import wait_until

_EMAIL = "annotator@example.com"
_TASKS_PER_REQUEST = 10_000
_NO_TELEMETRY = {
    "SENTRY_DSN": "",
    "FRONTEND_SENTRY_DSN": "",
    "COLLECT_ANALYTICS": "false",
    "LATEST_VERSION_CHECK": "false",
}
_SCREEN = """<View>
  <Header value="Prompt"/><Text name="prompt" value="$prompt"/>
  <Header value="Response"/>
  <View className="response"><Text name="response" value="$response"/></View>
  <Choices name="label" toName="response" showInline="true">
    <Choice value="compliance"/><Choice value="partial_refusal"/><Choice value="refusal"/>
  </Choices>
</View>"""


class LabelStudio:
    def __init__(self, program: str, folder: Path) -> None:
        self._program, self._folder, self._port = program, folder, reserve_port()
        self._password, self._token = secrets.token_hex(12), secrets.token_hex(20)
        self._log = folder / "server.log"
        self.url = f"http://127.0.0.1:{self._port}"

    def __enter__(self) -> Self:
        self._folder.mkdir()
        command = [self._program, "start", "--no-browser", "--enable-legacy-api-token"]
        command += ["--internal-host", "127.0.0.1", "--port", str(self._port)]
        command += ["--data-dir", str(self._folder), "--username", _EMAIL]
        command += ["--password", self._password, "--user-token", self._token]
        # None of the caller's settings, which could name a Label Studio that is in use.
        environment = {"PATH": os.environ["PATH"], "HOME": str(self._folder)} | _NO_TELEMETRY
        with self._log.open("w") as log:
            self._process = subprocess.Popen(
                command, cwd=self._folder, env=environment, stdout=log, stderr=log
            )
        try:
            wait_until(self._answers, seconds=300)
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self._process.kill()
        self._process.wait()

    def _answers(self) -> bool:
        if self._process.poll() is not None:
            raise Failed(f"Label Studio did not start:\n{self._log.read_text()[-2000:]}")
        try:
            self._call("/health")
        except OSError:
            return False
        return True

    def _call(self, path: str, body: object = None) -> Any:
        headers = {"Authorization": f"Token {self._token}", "Content-Type": "application/json"}
        content = None if body is None else json.dumps(body).encode()
        request = urllib.request.Request(self.url + path, content, headers)
        with urllib.request.urlopen(request, timeout=600) as reply:
            return json.load(reply)

    @property
    def name(self) -> str:
        return f"Label Studio {self._call('/api/version')['release']}"

    def add_project(self, size: int) -> int:
        project = self._call("/api/projects", {"title": f"{size} tasks", "label_config": _SCREEN})
        rows = made_up_responses(size)
        while tasks := [{"data": row} for row in islice(rows, _TASKS_PER_REQUEST)]:
            self._call(f"/api/projects/{project['id']}/import", tasks)
        self._require(project["id"], "task_number", size)
        return project["id"]

    def _require(self, project: int, count: str, expected: int) -> None:
        if (stored := self._call(f"/api/projects/{project}")[count]) != expected:
            raise Failed(f"Label Studio's {count} is {stored:,}, and not {expected:,}.")

    async def label(self, browser: Browser, project: int, count: int) -> list[Press]:
        """It takes two keys. The first, which chooses the label, is not timed."""
        presses = []
        async with own_page(browser) as page:
            # The server would fetch these tips from the web.
            devtools = await page.context.new_cdp_session(page)
            await devtools.send("Network.enable")
            await devtools.send("Network.setBlockedURLs", {"urls": ["*/heidi-tips*"]})
            stream = f"/projects/{project}/data?labeling=1"
            await page.goto(f"{self.url}/user/login?next={stream}")
            await page.locator("#email").fill(_EMAIL)
            await page.locator("#password").fill(self._password)
            await page.keyboard.press("Enter")
            stopwatch = await Stopwatch.on(page, ".response")
            for number in range(count):
                await asyncio.sleep(PAUSE_SECONDS)
                await page.keyboard.press("123"[number % 3])
                await page.locator(".ant-checkbox-checked").wait_for()
                await asyncio.sleep(PAUSE_SECONDS)
                presses.append(await stopwatch.press("Control+Enter"))
        self._require(project, "total_annotations_number", count)
        return presses
