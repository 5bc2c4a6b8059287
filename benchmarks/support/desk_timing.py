"""One way of timing for both tools, in the page: from a key going down to the next response."""

import asyncio
import re
import statistics
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import Self

from playwright.async_api import Browser, JSHandle, Page, async_playwright

from benchmarks.made_up.desk_texts import MARK
from tests.support.browsing import CHROMIUM_FLAGS

# A little longer than the desk ignores a label key for, after it has painted a response.
PAUSE_SECONDS = 0.35
PATIENCE_SECONDS = 120

_ONLY_LOOPBACK = ["--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]

# A timer that is set in an animation frame runs once that frame has been drawn.
_STOPWATCH = """(first, [selector, pattern]) => {
  const root = first.getRootNode();
  const mark = () => root.querySelector(selector)?.textContent.match(pattern)?.[0];
  let pressedAt;
  addEventListener("keydown", (event) => (pressedAt = event.timeStamp), { capture: true });
  return {
    start() {
      const before = mark();
      this.lap = new Promise((resolve) => {
        const stop = () => resolve([before, performance.now() - pressedAt]);
        const watcher = new MutationObserver(() => {
          if ((mark() ?? before) === before) return;
          watcher.disconnect();
          requestAnimationFrame(() => setTimeout(stop));
        });
        watcher.observe(root, { childList: true, characterData: true, subtree: true });
      });
    },
  };
}"""


class Failed(Exception):
    """The figures would not mean what they say."""


@dataclass(frozen=True)
class Press:
    key: str
    # Of the response that it labelled.
    mark: str
    ms: float


@dataclass(frozen=True)
class Stopwatch:
    page: Page
    _in_page: JSHandle

    @classmethod
    async def on(cls, page: Page, selector: str) -> Self:
        """Waits for the first response, in the element that the selector names."""
        first = page.locator(selector).filter(has_text=re.compile(MARK)).first
        await first.wait_for()
        return cls(page, await first.evaluate_handle(_STOPWATCH, [selector, MARK]))

    async def press(self, key: str) -> Press:
        await self._in_page.evaluate("watch => watch.start()")
        await self.page.keyboard.press(key)
        try:
            async with asyncio.timeout(PATIENCE_SECONDS):
                mark, ms = await self._in_page.evaluate("watch => watch.lap")
        except TimeoutError:
            said = await self.page.locator("[role=alert], [role=status]").all_inner_texts()
            raise Failed(f"No next response came after {key}. The page says: {said}") from None
        return Press(key, mark, ms)


@dataclass(frozen=True)
class Figures:
    presses: int
    median: float
    p95: float
    slowest: float

    @classmethod
    def of(cls, presses: list[Press]) -> Self:
        times = [press.ms for press in presses]
        p95 = statistics.quantiles(times, n=20, method="inclusive")[-1]
        return cls(len(times), statistics.median(times), p95, max(times))

    def __str__(self) -> str:
        return (
            f"median {self.median:,.0f} ms, 95th percentile {self.p95:,.0f} ms, "
            f"slowest {self.slowest:,.0f} ms, over {self.presses:,} presses"
        )


@asynccontextmanager
async def chromium(program: str | None) -> AsyncIterator[Browser]:
    async with async_playwright() as playwright:
        flags = [*CHROMIUM_FLAGS, *_ONLY_LOOPBACK]
        async with await playwright.chromium.launch(executable_path=program, args=flags) as browser:
            yield browser


@asynccontextmanager
async def own_page(browser: Browser) -> AsyncIterator[Page]:
    """In a context of its own, which shares no sign-in with another."""
    async with await browser.new_context(viewport={"width": 1280, "height": 800}) as context:
        context.set_default_timeout(1000 * PATIENCE_SECONDS)
        yield await context.new_page()
