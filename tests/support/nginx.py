"""A real nginx on loopback, with the block that the manual gives."""

import shutil
import socket
import subprocess
from contextlib import contextmanager

from tests.support.processes import ROOT, wait_until
from tests.support.programs import find_nginx, missing

_TEMPORARY = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")


def location_block(app_port):
    return (ROOT / "deploy" / "nginx.conf").read_text().replace(":8501", f":{app_port}")


def _listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def nginx(folder, port, directives, *, listen=""):
    program = find_nginx() or missing("nginx")
    folder.mkdir()
    paths = "".join(f"{kind}_temp_path {folder / kind};" for kind in _TEMPORARY)
    (folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid {folder / 'pid'}; events {{}}"
        f"http {{ access_log off; {paths}"
        f"server {{ listen 127.0.0.1:{port} {listen};\n{directives}\n}} }}"
    )
    process = subprocess.Popen([program, "-e", "stderr", "-c", folder / "nginx.conf"])
    try:
        wait_until(lambda: process.poll() is not None or _listens(port))
        assert process.poll() is None, "nginx did not start"
        yield
    finally:
        process.terminate()
        process.wait()
        shutil.rmtree(folder)
