"""What the app is handed, or what is refused, for each way of putting a proxy before it."""

import asyncio

import httpx
import pytest
import streamlit as st
from starlette.requests import Request
from starlette.responses import PlainTextResponse
from uvicorn.middleware.proxy_headers import ProxyHeadersMiddleware

from cli.publishing import THIS_MACHINE, read_proxies
from pages.server import address, client
from pages.server.guard import SameOriginOnly
from pages.server.proxy import AsTheBrowserAsked
from pages.server.settings import serves_only_this_machine

PUBLIC = "https://example.org"
FORWARDED = {"X-Forwarded-For": "203.0.113.9"}


@pytest.fixture(autouse=True)
def on_loopback(monkeypatch):
    monkeypatch.setattr(st, "get_option", {"server.address": "127.0.0.1", "server.port": 8501}.get)


@pytest.fixture
def published(monkeypatch):
    monkeypatch.setenv("DEMUR_PUBLIC_ORIGIN", PUBLIC)
    monkeypatch.setenv("DEMUR_BASE_PATH", "/demur")


def browser_is(monkeypatch, **context):
    monkeypatch.setattr(st, "context", type("Context", (), context))


async def echo(scope, receive, send):
    request = Request(scope)
    told = f"{request.headers['host']} {scope['path']} {request.client.host}"
    await PlainTextResponse(told)(scope, receive, send)


def ask(path, headers=None, *, peer="127.0.0.1", trusted=THIS_MACHINE):
    app = ProxyHeadersMiddleware(AsTheBrowserAsked(SameOriginOnly(echo)), read_proxies(trusted))
    transport = httpx.ASGITransport(app, client=(peer, 1))
    request = httpx.Request("GET", f"http://127.0.0.1:8501{path}", headers=headers)

    async def answer():
        response = await transport.handle_async_request(request)
        await response.aread()
        return response

    return asyncio.run(answer())


@pytest.mark.parametrize("name", ["DEMUR_PUBLIC_ORIGIN", "DEMUR_BASE_PATH"])
def test_a_published_server_serves_others_though_it_listens_on_loopback(monkeypatch, name):
    assert serves_only_this_machine()
    monkeypatch.setenv(name, PUBLIC if "ORIGIN" in name else "/demur")
    assert not serves_only_this_machine()


@pytest.mark.parametrize(
    "sign", [FORWARDED, {"Forwarded": "for=x"}, {"X-Real-IP": "x"}, {"Host": "example.org"}]
)
def test_a_server_for_this_machine_alone_refuses_what_a_proxy_sends(sign):
    assert ask("/").status_code == 200
    refused = ask("/", sign)
    assert (refused.status_code, "--public-url" in refused.text) == (403, True)


def test_a_proxy_may_change_the_host_and_remove_the_base_path(published):
    for path in ("/demur/label", "/label"):
        told = ask(path, FORWARDED | {"Origin": PUBLIC}).text
        assert told == "example.org /demur/label 203.0.113.9"
    assert ask("/demurrage", FORWARDED).text.split()[1] == "/demur/demurrage"


@pytest.mark.parametrize("origin", ["https://other.test", "https://example.org:8443", "null"])
def test_other_sites_stay_out_behind_a_proxy(published, origin):
    headers = FORWARDED | {"Host": "example.org", "Origin": origin}
    assert ask("/demur/api/cookie", headers).status_code == 403


def test_a_visitor_outside_the_base_path_is_told_the_way(published):
    assert ask("/demur?invitation=a%20b").headers["location"] == "/demur/?invitation=a%20b"
    lost = ask("/")
    assert (lost.status_code, lost.text.splitlines()[0]) == (404, "Demur is at /demur/")


@pytest.mark.parametrize(
    ("peer", "trusted", "claimed", "believed"),
    [
        ("127.0.0.1", THIS_MACHINE, "198.51.100.1, 203.0.113.9", "203.0.113.9"),
        ("10.0.0.5", THIS_MACHINE, "203.0.113.9", "10.0.0.5"),
        ("::ffff:10.0.0.5", THIS_MACHINE, "203.0.113.9", "10.0.0.5"),
        ("::ffff:10.0.0.5", "10.0.0.0/8", "203.0.113.9", "203.0.113.9"),
        ("127.0.0.1", THIS_MACHINE, "<b>", "unknown"),
    ],
)
def test_only_a_trusted_proxy_names_the_visitor(
    published, monkeypatch, peer, trusted, claimed, believed
):
    told = ask("/demur/", {"X-Forwarded-For": claimed}, peer=peer, trusted=trusted).text
    browser_is(monkeypatch, ip_address=told.split()[2])
    assert client.client_address() == believed


def test_links_name_the_public_address_unless_it_is_only_local(published, monkeypatch):
    browser_is(monkeypatch, url="http://10.0.0.7:8501/demur/people")
    assert address.app_address() == f"{PUBLIC}/demur"
    assert address.link_for_others(invitation="a") == f"{PUBLIC}/demur/?invitation=a"
    monkeypatch.setenv("DEMUR_PUBLIC_ORIGIN", "http://localhost:8501")
    assert address.link_for_others(invitation="a") == "http://10.0.0.7:8501/demur/?invitation=a"
