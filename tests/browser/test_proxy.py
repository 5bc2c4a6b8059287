"""Behind a real nginx, under a public name and a base path, though it listens on loopback."""

import re

import httpx
from playwright.sync_api import expect

from tests.support.nginx import location_block, nginx
from tests.support.ports import reserve_port
from tests.support.processes import AppServer

RESPONSES = "id,prompt,model,response\nq1,Why do locks rust?,otter,Damp air.\n"


def test_the_app_works_under_a_base_path(demur, home, visit, tmp_path):
    demur("init", "--project", "Locks")
    (upload := tmp_path / "responses.csv").write_text(RESPONSES)
    port = reserve_port()
    # Chromium sends every name under localhost to this machine.
    public = f"http://lab.localhost:{port}/demur"
    with (
        AppServer(home, "serve", "--public-url", public) as app,
        nginx(tmp_path / "nginx", port, location_block(app.port)),
    ):
        tab = visit(public)
        tab.sees("open the link that the server printed")
        tab.page.goto(re.search(r"To create the lead, open (\S+)", app.output)[1])
        tab.enter("lead", "Create my account")
        assert tab.page.url == f"{public}/"
        (cookie,) = (c for c in tab.page.context.cookies() if c["name"].startswith("demur"))
        assert cookie["path"] == "/demur"
        expect(tab.page.get_by_test_id("stSidebarLogo")).not_to_have_js_property("naturalWidth", 0)

        tab.go("Import")
        tab.page.locator("input[type=file]").set_input_files(upload)
        tab.press("Import 1 row")
        tab.sees("Imported responses")
        tab.page.goto(f"{public}/label")
        tab.label("1", 1)
        tab.sees("You have labelled every response")

        tab.go("Items")
        with tab.page.expect_download() as download:
            tab.page.get_by_role("button", name="Download CSV").click()
        assert "Why do locks rust?" in download.value.path().read_text()

        tab.go("People")
        tab.tick("reviewer")
        tab.press("Make an invitation link")
        expect(tab.page.locator("code")).to_contain_text(f"{public}/?invitation=")

        assert [r.url for r in tab.replies if not r.url.startswith((public, "blob:"))] == []
        proxied = httpx.Client(base_url=f"http://127.0.0.1:{port}/demur", trust_env=False)
        assert proxied.get("/_stcore/host-config").json()["blockErrorDialogs"]
        assert proxied.get("/api/health").json() == {"database": True}


def test_behind_tls_streamlits_cookies_are_kept_to_it_too(home):
    def attributes(**headers):
        reply = httpx.get(f"{app.url}/_stcore/health", headers=headers, trust_env=False)
        (cookie,) = reply.headers.get_list("set-cookie")
        return cookie.split("; ")[1:]

    with AppServer(home, "serve", "--public-url", "https://example.org") as app:
        assert attributes(Forwarded="for=127.0.0.2") == [*attributes(), "Secure"]
