"""A throwaway PostgreSQL server on loopback."""

import os
import shutil
import signal
import subprocess
import tempfile
from contextlib import contextmanager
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
    """Kills one of its processes, at which it ends all others and recovers from its log."""
    with engine.connect() as connection:
        pid = connection.exec_driver_sql("SELECT pg_backend_pid()").scalar()
        os.kill(pid, signal.SIGKILL)
        connection.invalidate()
    engine.dispose()
