"""Makes Playwright wait while a locator matches twice, as it waits while one matches nothing.

When Streamlit replaces an element, the old one and the new one can both be in the page for a
moment. Playwright gives up at once on a second match, before it has done anything to either.
"""

import functools
import inspect
import time

from playwright.sync_api import Error, Locator, LocatorAssertions

from tests.support.browsing import TIMEOUT_MS


def wait_out_double_matches(patch):
    for owner in (Locator, LocatorAssertions):
        for name, step in inspect.getmembers(owner, inspect.isfunction):
            if not name.startswith("_"):
                patch.setattr(owner, name, _patient(step))


def _patient(step):
    @functools.wraps(step)
    def take(*args, **options):
        deadline = time.monotonic() + options.get("timeout", TIMEOUT_MS) / 1000
        while True:
            try:
                return step(*args, **options)
            except (Error, AssertionError) as error:
                if "strict mode violation" not in str(error) or time.monotonic() > deadline:
                    raise
            time.sleep(0.05)

    return take
