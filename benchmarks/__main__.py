"""Runs Demur's benchmarks, at the usual size and at ten times it, and prints a report in Markdown.

Timings run at each size. Studies of accuracy have none, and run once. One that cannot run says why.
It ends with status 1 if any failed. It never uses the workspace or database in your environment.
"""

import argparse
import shutil
import sys
import tempfile
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from benchmarks.suite.registry import BENCHMARKS, GROUPS, Benchmark, Setting
from benchmarks.suite.running import run_all
from benchmarks.suite.sizes import SIZES, TENFOLD, USUAL
from benchmarks.suite.stock import Stock
from tests.support.postgres import postgres_server
from tests.support.programs import find_postgres

_BY_NAME = {each.name: (each,) for each in BENCHMARKS} | GROUPS


def _named(names: str) -> list[Benchmark]:
    if unknown := [name for name in names.split(",") if name not in _BY_NAME]:
        raise argparse.ArgumentTypeError(f"there is no benchmark `{unknown[0]}`. See --list.")
    return [each for name in names.split(",") for each in _BY_NAME[name]]


def _program(name: str) -> str:
    if not (found := shutil.which(name)):
        raise argparse.ArgumentTypeError(f"there is no program {name}. Give its path.")
    return str(Path(found).absolute())


def _folder(name: str) -> Path:
    return Path(name).absolute()


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("scripts/benchmark", description=__doc__)
    add, names = parser.add_argument, {"type": _named, "action": "extend", "metavar": "NAME,..."}
    add("--list", action="store_true", help="only say what there is")
    add("--size", choices=SIZES, action="append", help="`tiny` only shows that they work")
    add("--only", **names, help="benchmarks, or `timings` or `studies`")
    add("--skip", **names, default=[], help="the same, to leave out")
    add("--database", choices=["sqlite", "postgresql"], default="sqlite", help="a throwaway one")
    add(
        "--keep",
        type=_folder,
        metavar="DIR",
        help="keep SQLite workspaces here, and use them again",
    )
    add("--out", type=Path, metavar="FILE", help="write the report here too")
    add("--label-studio", type=_program, metavar="PROGRAM", help="the peer of `desk`")
    add("--inspect", type=_program, metavar="PROGRAM", help="the peer of `calls`")
    add("--argilla", type=_folder, metavar="DIR", help="where scripts/test-argilla installed it")
    return parser


def _print_list(chosen: Sequence[Benchmark]) -> None:
    for group, members in GROUPS.items():
        print(group)
        for each in (each for each in members if each in chosen):
            print(f"  {each.name:19}{each.measures}{'' if each.has_size else ' (no size)'}")


def main(arguments: Sequence[str] | None = None) -> int:
    parser = _parser()
    options = parser.parse_args(arguments)
    chosen = [
        each for each in dict.fromkeys(options.only or BENCHMARKS) if each not in options.skip
    ]
    if not chosen:
        parser.error("--skip leaves nothing to run.")
    if options.list:
        _print_list(chosen)
        return 0
    on_postgres = options.database == "postgresql"
    if on_postgres and options.keep:
        parser.error("--keep is for SQLite. The throwaway PostgreSQL goes with its workspaces.")
    if on_postgres and not find_postgres():
        parser.error("PostgreSQL's `initdb` was not found. Install it, or put it on the PATH.")
    sizes = [SIZES[name] for name in dict.fromkeys(options.size or (USUAL.name, TENFOLD.name))]
    with ExitStack() as stack:
        try:
            if options.keep:
                options.keep.mkdir(parents=True, exist_ok=True)
            copy = options.out and stack.enter_context(options.out.open("w", encoding="utf-8"))
        except OSError as error:
            parser.error(f"Cannot write {error.filename}: {error.strerror}. Name another place.")

        def write(line: str) -> None:
            for file in filter(None, (sys.stdout, copy)):
                print(line, file=file, flush=True)

        stock = Stock(options.keep or Path(stack.enter_context(tempfile.TemporaryDirectory())))
        if on_postgres:
            stock.new_database = stack.enter_context(postgres_server(find_postgres(), durable=True))
        peers = Setting(sizes[0], options.label_studio, options.inspect, options.argilla)
        return 0 if run_all(chosen, sizes, peers, stock, write) else 1


if __name__ == "__main__":
    sys.exit(main())
