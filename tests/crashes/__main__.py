"""Kills Demur at random moments of its work, and checks that nothing acknowledged is lost."""

import argparse
import os
import shutil
import signal
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

from tests.crashes.trial import Trial
from tests.support.postgres import postgres_server
from tests.support.programs import find_postgres

DATABASES = ("sqlite", "postgresql")


def main():
    parser = argparse.ArgumentParser("scripts/test-crashes", description=__doc__)
    parser.add_argument(
        "--kills",
        type=int,
        default=100,
        help="how many kills must fall inside the work that they aim at (default 100)",
    )
    parser.add_argument("--database", choices=DATABASES, help="by default, half on each")
    parser.add_argument("--seed", type=int, default=1, help="for the order and the waits")
    given = parser.parse_args()
    databases = [given.database] if given.database else DATABASES
    if given.kills < 1:
        parser.error("--kills must be 1 or more.")
    if "postgresql" in databases and not find_postgres():
        parser.error("PostgreSQL is not installed. Install it, or pass --database sqlite.")
    # It must reach neither the developer's workspace nor a provider.
    for name in list(os.environ):
        if name.startswith("DEMUR_") or name.endswith("_API_KEY"):
            del os.environ[name]
    # So that its servers end with it.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    for database in databases:
        try_on(database, -(-given.kills // len(databases)), given.seed)
    print("Nothing acknowledged was lost or doubled.")


def try_on(database, kills, seed):
    folder = Path(tempfile.mkdtemp(prefix="demur-crashes-"))
    print(f"On {database}, with seed {seed}. A failure leaves its logs in {folder}", flush=True)
    with ExitStack() as running:
        if database == "postgresql":
            new_database = running.enter_context(postgres_server(find_postgres(), durable=True))
            os.environ["DEMUR_DATABASE_URL"] = new_database()
        trial = running.enter_context(Trial(folder, seed, kills))
        for line in trial.rounds():
            print(f"{line} ({trial.counted} of {kills})", file=sys.stderr, flush=True)
        totals = trial.finish()
    shutil.rmtree(folder)
    print(f"{'During':10}{'Killed':22}{'Inside':>7}{'Outside':>9}")
    for activity, victim in sorted({key[:2] for key in trial.kills}):
        inside, outside = (trial.kills[activity, victim, each] for each in (True, False))
        print(f"{activity:10}{victim:22}{inside:7}{outside:9}")
    print("; ".join(f"{name}: {total:,}" for name, total in totals.items()), flush=True)


if __name__ == "__main__":
    main()
