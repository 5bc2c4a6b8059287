import socket
import subprocess
import sys

import pytest

from tests.support import ports
from tests.support.processes import ROOT


def test_a_port_that_nothing_listens_on_yet_goes_to_nobody_else():
    mine = ports.reserve_port()
    ask = "from tests.support.ports import reserve_port; print(reserve_port())"
    theirs = int(subprocess.check_output([sys.executable, "-c", ask], cwd=ROOT))
    assert mine not in (theirs, ports.reserve_port())
    socket.create_server(("127.0.0.1", mine)).close()


def test_a_port_with_a_server_is_not_given(monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as server:
        monkeypatch.setattr(ports, "PORTS", [server.getsockname()[1]])
        with pytest.raises(OSError, match="No port"):
            ports.reserve_port()
