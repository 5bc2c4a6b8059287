"""Checks where the app is published, and the proxies in front of it."""

import ipaddress
import re
from dataclasses import dataclass
from urllib.parse import urlsplit

from core.errors import InvalidInput

THIS_MACHINE = "127.0.0.1,::1"
_SEGMENT = re.compile(r"[\w~-][\w.~-]*", re.ASCII)
_HOST = re.compile(r"[a-z0-9_.-]+|[0-9a-f:.]+")
# A request with one of these at its start could not be told from one that lost its base path.
_OWN_PATHS = ("api", "auth", "component", "media", "oauth2callback", "static", "_stcore")
_USUAL_PORTS = {"http": 80, "https": 443}


@dataclass(frozen=True)
class Publishing:
    # Such as https://example.org, written as a browser writes it, or empty if it is not known.
    origin: str
    # Such as /demur, or empty at the root.
    base_path: str


def read_publishing(public_url: str, base_path: str) -> Publishing:
    origin, path_in_url = _split(public_url.strip()) if public_url.strip() else ("", "")
    path = _clean_path(base_path, "--base-path")
    if path and path_in_url and path != path_in_url:
        raise InvalidInput(
            f"--public-url ends in {path_in_url}, and --base-path is {path}. "
            "Make them agree, or give only --public-url."
        )
    return Publishing(origin, path or path_in_url)


def read_proxies(given: str) -> list[str]:
    networks = []
    for entry in given.replace(",", " ").split():
        try:
            network = ipaddress.ip_network(entry, strict=False)
        except ValueError:
            raise InvalidInput(
                f"--trusted-proxies holds {entry}, which is no IP address or network. "
                "Give a list such as 10.0.0.5,172.16.0.0/12."
            ) from None
        networks.append(str(network))
        if network.version == 4:
            # As a server that listens on `::` sees it.
            networks.append(f"::ffff:{network.network_address}/{96 + network.prefixlen}")
    return networks


def _split(url: str) -> tuple[str, str]:
    # The message leaves out what was given, since it may hold a password.
    unusable = InvalidInput(
        "--public-url must look like https://example.org/demur, "
        "with no user, password, ? or # in it."
    )
    try:
        parts = urlsplit(url)
        host, port = (parts.hostname or "").encode("idna").decode(), parts.port
    except ValueError:
        raise unusable from None
    extras = "@" in parts.netloc or parts.query or parts.fragment
    if parts.scheme not in _USUAL_PORTS or not _HOST.fullmatch(host) or extras:
        raise unusable
    host = f"[{host}]" if ":" in host else host
    shown_port = "" if port in (None, _USUAL_PORTS[parts.scheme]) else f":{port}"
    return f"{parts.scheme}://{host}{shown_port}", _clean_path(parts.path, "--public-url")


def _clean_path(given: str, option: str) -> str:
    segments = [segment for segment in given.strip().split("/") if segment]
    if not all(map(_SEGMENT.fullmatch, segments)):
        raise InvalidInput(
            f"The path in {option} must look like /demur or /tools/demur, "
            "with only letters from A to Z, digits and - _ . ~ in its parts."
        )
    if segments and segments[0] in _OWN_PATHS:
        raise InvalidInput(f"Demur uses /{segments[0]} itself. Choose another path in {option}.")
    return "".join(f"/{segment}" for segment in segments)
