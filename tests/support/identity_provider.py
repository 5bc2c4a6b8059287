"""A stand-in for a provider of single sign-on, on loopback. It vouches for whoever is `user`."""

import json
import secrets
import threading
import time
from base64 import b64decode
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

from joserfc import jwt
from joserfc.jwk import RSAKey

CLIENT_ID, CLIENT_SECRET = "demur", "a-made-up-secret"


class IdentityProvider(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.key = RSAKey.generate_key(2048, auto_kid=True)
        self.user, self.codes = {}, {}
        self.variables = {
            "DEMUR_OIDC_ISSUER": self.url,
            "DEMUR_OIDC_CLIENT_ID": CLIENT_ID,
            "DEMUR_OIDC_CLIENT_SECRET": CLIENT_SECRET,
            "DEMUR_OIDC_COOKIE_SECRET": secrets.token_hex(16),
        }

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        provider, asked = self.server, urlsplit(self.path)
        query = dict(parse_qsl(asked.query))
        if asked.path == "/authorize":
            code = secrets.token_hex(8)
            provider.codes[code] = provider.user | {"nonce": query["nonce"]}
            self.send_response(302)
            back = urlencode({"code": code, "state": query["state"]})
            self.send_header("Location", f"{query['redirect_uri']}?{back}")
            self.end_headers()
        elif asked.path == "/keys":
            self._answer({"keys": [provider.key.as_dict(private=False)]})
        else:
            self._answer(
                {
                    "issuer": provider.url,
                    "authorization_endpoint": f"{provider.url}/authorize",
                    "token_endpoint": f"{provider.url}/token",
                    "jwks_uri": f"{provider.url}/keys",
                }
            )

    def do_POST(self):
        provider, issued = self.server, int(time.time())
        form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        client = b64decode(self.headers["Authorization"].removeprefix("Basic ")).decode()
        assert client == f"{CLIENT_ID}:{CLIENT_SECRET}"
        claims = {"iss": provider.url, "aud": CLIENT_ID, "iat": issued, "exp": issued + 300}
        header = {"alg": "RS256", "kid": provider.key.kid}
        token = jwt.encode(header, claims | provider.codes.pop(form["code"]), provider.key)
        self._answer({"access_token": "unused", "token_type": "Bearer", "id_token": token})

    def _answer(self, body):
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_):
        pass
