"""Asks the app for pages over its own socket, as a browser does, and gives all that it sends."""

from contextlib import contextmanager

import httpx
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import connect


def signed_in_client(url, token=None):
    client = httpx.Client(base_url=url, timeout=120, trust_env=False, verify=False)
    if token:
        client.post("/api/cookie", json={"token": token}).raise_for_status()
    return client


@contextmanager
def page_asker(url, cookies=None):
    """Gives a function from a page's path and query to the text of what was drawn."""
    cookie = "; ".join(f"{name}={value}" for name, value in (cookies or {}).items())
    with connect(
        f"ws{url.removeprefix('http')}/_stcore/stream",
        origin=url,
        subprotocols=["streamlit"],
        additional_headers={"Cookie": cookie},
        max_size=None,
        proxy=None,
        open_timeout=120,
    ) as socket:
        yield lambda path, query="": _ask(socket, path, query)


def _ask(socket, path, query):
    asked = BackMsg()
    asked.rerun_script.page_name, asked.rerun_script.query_string = path, query
    socket.send(asked.SerializeToString())
    drawn = []
    while True:
        message = ForwardMsg.FromString(socket.recv(timeout=120))
        if message.HasField("delta"):
            drawn.append(str(message.delta))
        if message.HasField("script_finished"):
            if message.script_finished == ForwardMsg.FINISHED_SUCCESSFULLY:
                return "\n".join(drawn)
            drawn.clear()
