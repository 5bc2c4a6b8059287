"""A throwaway PostgreSQL server on loopback."""

import os
import shutil
import signal
import subprocess
import tempfile
import time
from contextlib import closing, contextmanager, suppress
from itertools import count
from pathlib import Path

import psycopg

from tests.support.ports import reserve_port
from tests.support.programs import IS_ROOT


@contextmanager
def postgres_server(programs, *, durable=False):
    """Gives a function that makes a database, empty or a copy of another, and returns its URL."""
    folder, port = Path(tempfile.mkdtemp(prefix="demur-postgres-")), reserve_port()
    # PostgreSQL refuses to run as root.
    user = "nobody" if IS_ROOT else None
    if user:
        shutil.chown(folder, user)

    def call(program, *arguments):
        command = [programs / program, "-D", folder / "data", *arguments]
        subprocess.run(command, user=user, cwd=folder, check=True, stdout=subprocess.DEVNULL)

    call("initdb", "-U", "demur", "-A", "trust", "-E", "UTF8", "--locale=C", "--no-sync")
    options = f"-p {port} -h 127.0.0.1 -k {folder}"
    options += "" if durable else " -c fsync=off -c full_page_writes=off"
    call("pg_ctl", "-o", options, "-l", folder / "log", "-w", "start")
    address, numbers = f"postgresql://demur@127.0.0.1:{port}", count()

    def new_database(copy_of="template1"):
        name = f"test_{next(numbers)}"
        with psycopg.connect(f"{address}/postgres", autocommit=True) as connection:
            # Since version 15 it copies by way of its log, unless told, which is slower.
            how = "STRATEGY FILE_COPY" if connection.info.server_version >= 150000 else ""
            template = copy_of.rpartition("/")[2]
            connection.execute(f"CREATE DATABASE {name} TEMPLATE {template} {how}")
        return f"{address}/{name}"

    try:
        yield new_database
    finally:
        call("pg_ctl", "-m", "immediate", "-w", "stop")
        shutil.rmtree(folder)


def drop_database(url):
    """It is ten times as quick at once as at the end, when its files have reached the disk."""
    address, _, name = url.rpartition("/")
    with psycopg.connect(f"{address}/postgres", autocommit=True) as connection:
        connection.execute(f"DROP DATABASE IF EXISTS {name} WITH (FORCE)")


def crash_server(engine):
    """Kills one of its processes, at which it ends all others. Returns when it has recovered."""
    url = engine.url.set(drivername="postgresql").render_as_string()
    with closing(psycopg.connect(url)) as victim, closing(psycopg.connect(url)) as witness:
        os.kill(victim.info.backend_pid, signal.SIGKILL)
        with suppress(psycopg.OperationalError):
            witness.execute("SELECT pg_sleep(600)")
    for _ in range(3000):
        with suppress(psycopg.OperationalError):
            return psycopg.connect(url).close()
        time.sleep(0.2)
    raise TimeoutError("PostgreSQL did not recover.")
