"""A browser tab with the steps that tests take again and again."""

import os
from pathlib import Path
from urllib.parse import urljoin, urlsplit

from playwright.sync_api import expect

from tests.support.team import PASSWORD

# A server's first import of litellm can take most of a minute on a crowded machine.
TIMEOUT_MS = 120_000
CHROMIUM_FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
]

_WATCH_FOR_A_RUN = """app => {
  window.runBegan = new Promise(began =>
    new MutationObserver(began).observe(app, { attributeFilter: ["data-test-script-state"] }));
}"""
# None begins in a form, or if the choice was the same already.
_RUN_BEGAN = """async () => {
  await Promise.race([window.runBegan, new Promise(end => setTimeout(end, 2000))]);
}"""


class WarmBrowser:
    """Lends the same contexts again for one server, since they have its scripts compiled.

    Each keeps one page open, whose process later pages share if Chromium has `--process-per-site`.
    """

    def __init__(self, browser, server_url):
        self._browser, self._server_url = browser, server_url
        self._idle, self._lent = [], []

    def new_context(self, **options):
        if self._idle:
            context = self._idle.pop()
            context.clear_cookies()
            context.pages[0].evaluate("localStorage.clear()")
        else:
            context = self._browser.new_context(**options)
            context.new_page().goto(f"{self._server_url}/_stcore/health")
        self._lent.append(context)
        return context

    def take_back(self):
        while self._lent:
            context = self._lent.pop()
            for page in context.pages[1:]:
                page.close()
            context.unroute_all()
            context.clear_permissions()
            context.set_offline(False)
            self._idle.append(context)


class Tab:
    def __init__(self, browser, url, *, beside=None, token=None, also=""):
        """It shares the sign-in of the tab `beside` it, or has that of the `token`.

        `also` is the one other address that it may visit.
        """
        size = {"width": 1280, "height": 800}
        context = beside.page.context if beside else browser.new_context(viewport=size)
        self.page = context.new_page()
        self.page.set_default_timeout(TIMEOUT_MS)
        self._hosts = {urlsplit(url).netloc, urlsplit(also).netloc}
        self._requests = []
        self.frames, self.replies = [], []
        self.page.on("request", lambda request: self._requests.append(request.url))
        self.page.on("response", lambda reply: self.replies.append(reply))
        self.page.on(
            "websocket",
            lambda socket: socket.on("framereceived", lambda frame: self.frames.append(frame)),
        )
        if token:
            assert context.request.post(urljoin(url, "api/cookie"), data={"token": token}).ok
        self.page.goto(url)
        if token:
            self.sees("Sign out")
            self.settle()

    @property
    def outside_requests(self):
        web = (url for url in self._requests if url.startswith("http"))
        return [url for url in web if urlsplit(url).netloc not in self._hosts]

    def settle(self):
        expect(self.page.get_by_test_id("stApp")).to_have_attribute(
            "data-test-script-state", "notRunning"
        )
        expect(self.page.locator("[data-stale=true]")).to_have_count(0)

    def sees(self, text):
        expect(self.page.get_by_text(text).filter(visible=True).first).to_be_visible()

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def press(self, button):
        self.button(button).click()

    def fill(self, label, text):
        field = self.page.get_by_label(label, exact=True).filter(visible=True)
        field.fill(text)
        field.blur()

    def tick(self, label):
        self.page.locator("label").filter(has_text=label, visible=True).first.click()

    def unfold(self, title, within=None):
        """Waits until the expander is fully open, since what is in it moves from under a click."""
        summary = (within or self.page).locator("summary").filter(has_text=title)
        summary.click()
        expect(summary.locator("..")).to_have_js_property("open", True)
        expect(summary.locator("..")).to_have_css("overflow", "visible")

    def choose(self, label, option):
        """Waits for the page to be drawn again, which would close the next list that is opened."""
        self.page.get_by_role("combobox", name=label).click()
        self.page.get_by_test_id("stApp").evaluate(_WATCH_FOR_A_RUN)
        self.page.get_by_role("option", name=option, exact=True).click()
        self.page.evaluate(_RUN_BEGAN)
        self.settle()

    def go(self, title):
        self.page.get_by_test_id("stSidebarNav").get_by_role("link", name=title).click()
        expect(self.page.get_by_role("heading", level=1)).to_have_text(title)
        self.settle()

    def navigation(self):
        links = self.page.get_by_test_id("stSidebarNavLink")
        expect(links.first).to_be_visible()
        return [text.splitlines()[-1] for text in links.all_inner_texts()]

    def enter(self, name, button="Sign in"):
        self.fill("Name", name)
        self.fill("Password", PASSWORD)
        self.press(button)
        self.sees("Sign out")
        self.settle()
        return self

    def label(self, key, nth):
        """Waits for the desk to be ready for the nth label, and gives it."""
        self.sees(f"{nth - 1} of ")
        expect(self.page.locator(".response")).to_be_visible()
        self.key(key)
        expect(self.page.locator(".count")).to_contain_text(f"{nth} of ")

    def key(self, key):
        """After long enough for what is on screen to count as seen."""
        self.page.evaluate("new Promise(requestAnimationFrame)")
        self.page.wait_for_timeout(320)
        self.page.keyboard.press(key)

    def holds(self, label, text):
        expect(self.page.get_by_label(label, exact=True)).to_have_value(text)

    def give_tier(self, key):
        """Waits for a prompt in the review queue, gives it that tier, and says which it was."""
        prompt = self.page.locator(".alone")
        text = prompt.inner_text()
        # The same key again at once counts as a bounce.
        self.page.wait_for_timeout(400)
        self.page.keyboard.press(key)
        expect(prompt.filter(has_text=text)).to_have_count(0)
        return text

    def review(self, keys):
        """Waits for the whole item, and types the scores and the decision."""
        expect(self.page.locator(".decisions").first).to_be_visible()
        self.page.wait_for_timeout(400)
        self.page.keyboard.type(keys)

    def shoot(self, name):
        """Keeps a picture if SCREENSHOTS names a folder."""
        if folder := os.environ.get("SCREENSHOTS"):
            self.settle()
            expect(self.page.get_by_test_id("stSkeleton")).to_have_count(0)
            self.page.wait_for_timeout(800)
            self.page.screenshot(path=Path(folder) / f"{name}.png")
