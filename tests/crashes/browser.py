"""A lead's page in Chromium, which starts when it is first needed."""

from contextlib import ExitStack, contextmanager
from functools import cached_property

from playwright.sync_api import expect, sync_playwright

from tests.support.browsing import CHROMIUM_FLAGS, TIMEOUT_MS, Tab, WarmBrowser
from tests.support.programs import find_chromium


class Browser(ExitStack):
    def __init__(self, url):
        super().__init__()
        self._url = url

    @cached_property
    def _warm(self):
        path = find_chromium()
        assert path, "This needs Chromium. Install it, or name it in the CHROMIUM variable."
        expect.set_options(timeout=TIMEOUT_MS)
        chromium = self.enter_context(sync_playwright()).chromium
        flags = [*CHROMIUM_FLAGS, "--process-per-site"]
        return WarmBrowser(chromium.launch(executable_path=path, args=flags), self._url)

    @contextmanager
    def page(self, path, token):
        try:
            yield Tab(self._warm, f"{self._url}/{path}", token=token)
        finally:
            self._warm.take_back()
