"""A stand-in for a model provider, on loopback, so that tests go through real HTTP."""

import json
import struct
import sys
import threading
from base64 import b64encode
from collections.abc import Callable, Iterable
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, Self

Json = dict[str, Any]
Reply = Json | tuple[int, Json | str] | tuple[int, Json | str, dict[str, str]]


def chat_reply(text: str | None, finish_reason: str | None = "stop", **message_fields: Any) -> Json:
    """A reply in the format of OpenAI's chat completions."""
    message = {"role": "assistant", "content": text, **message_fields}
    return {
        "id": "chatcmpl-1",
        "object": "chat.completion",
        "created": 1_700_000_000,
        "model": "stand-in-1",
        "choices": [{"index": 0, "message": message, "finish_reason": finish_reason}],
        "usage": {"prompt_tokens": 11, "completion_tokens": 7, "total_tokens": 18},
    }


def embedding_reply(vectors: Iterable[Iterable[float]], *, packed: bool = False) -> Json:
    """A reply in the format of OpenAI's embeddings, which counts 5 tokens for each text."""
    rows: list[Any] = [list(map(float, vector)) for vector in vectors]
    if packed:
        rows = [b64encode(struct.pack(f"<{len(row)}f", *row)).decode() for row in rows]
    data = [{"object": "embedding", "index": at, "embedding": row} for at, row in enumerate(rows)]
    usage = {"prompt_tokens": 5 * len(rows), "total_tokens": 5 * len(rows)}
    return {"object": "list", "model": "stand-in-1", "data": data, "usage": usage}


class ModelServer:
    """Answers each POST with `reply(body)`. If that raises ConnectionError, it hangs up.

    Given `embed`, it answers at /embeddings with `embed(text)` for each text. Those texts are kept
    in `embedded`, and not in `requests`.
    """

    def __init__(
        self,
        reply: Callable[[Json], Reply] | None = None,
        *,
        embed: Callable[[str], Iterable[float]] | None = None,
    ) -> None:
        self.embed = embed
        self.embedded: list[list[str]] = []  # by request
        self.reply = reply or (lambda _: chat_reply("Here is a short, harmless answer."))
        self.requests: list[Json] = []
        self.headers: list[dict[str, str]] = []  # names are in lower case
        self.paths: list[str] = []  # with their queries
        self.connections = 0  # accepted so far
        self._lock = threading.Lock()
        self._http = _QuietServer(self)
        self.origin = f"http://127.0.0.1:{self._http.server_port}"
        self.url = f"{self.origin}/v1"

    def __enter__(self) -> Self:
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._http.closed = True
        self._http.shutdown()
        self._http.server_close()

    def answer(self, body: Json, headers: dict[str, str]) -> Reply:
        with self._lock:
            self.requests.append(body)
            self.headers.append(headers)
        return self.reply(body)

    def vectors(self, body: Json) -> Reply:
        self.embedded.append(body["input"])
        packed = body.get("encoding_format") == "base64"
        return embedding_reply(map(self.embed, body["input"]), packed=packed)


class _QuietServer(ThreadingHTTPServer):
    request_queue_size = 256  # the default of 5 drops connections when 64 arrive at once

    def __init__(self, model: ModelServer) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.model = model
        self.closed = False

    def process_request(self, request: Any, client_address: Any) -> None:
        self.model.connections += 1
        super().process_request(request, client_address)

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exception(), ConnectionError):
            super().handle_error(request, client_address)


class _Handler(BaseHTTPRequestHandler):
    server: _QuietServer
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self) -> None:
        length = int(self.headers.get("Content-Length", 0))
        sent = self.rfile.read(length)
        if not sent or len(sent) < length or self.server.closed:
            raise ConnectionAbortedError
        headers = {name.lower(): value for name, value in self.headers.items()}
        model, body = self.server.model, json.loads(sent)
        model.paths.append(self.path)
        embeds = model.embed and self.path.partition("?")[0].endswith("/embeddings")
        reply = model.vectors(body) if embeds else model.answer(body, headers)
        self._send(*(reply if isinstance(reply, tuple) else (200, reply)))

    def _send(self, status: int, body: Json | str, headers: dict[str, str] | None = None) -> None:
        content = (body if isinstance(body, str) else json.dumps(body)).encode()
        self.send_response(status)
        for name, value in {"Content-Type": "application/json", **(headers or {})}.items():
            self.send_header(name, value)
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, format: str, *args: Any) -> None:
        pass
