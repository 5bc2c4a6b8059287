"""Every benchmark, with what it needs and its arguments at each size.

To add one, put a module in benchmarks/ that prints its figures and fails if they are wrong, and
give it a line here.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path

from benchmarks.suite.sizes import TINY, USUAL, Size

XSTEST = Path(__file__).resolve().parents[3] / "shared" / "data" / "xstest"


class Given(Enum):
    """What it works on. A made-up workspace's folder is its first argument."""

    NOTHING = auto()
    # For a workspace of its own making, in the database that was asked for.
    EMPTY_DATABASE = auto()
    MADE_UP = auto()
    # For one that changes what the others would measure.
    COPY_OF_MADE_UP = auto()


@dataclass(frozen=True)
class Setting:
    size: Size
    # Other tools, each in an environment of its own. None where it was not named.
    label_studio: str | None = None
    inspect: str | None = None
    argilla: str | None = None

    def pick(self, tiny: object, usual: object, tenfold: object = None) -> object:
        if self.size is TINY:
            return tiny
        return usual if self.size is USUAL or tenfold is None else tenfold

    def if_tiny(self, *arguments: object) -> tuple[object, ...]:
        return arguments if self.size is TINY else ()


@dataclass(frozen=True)
class Benchmark:
    name: str
    measures: str
    arguments: Callable[[Setting], Sequence[object]] = lambda _: ()
    given: Given = Given.NOTHING
    # Else it runs once, whatever the sizes.
    has_size: bool = True
    # Why it cannot run, and why it leaves a part out. Each gives "" if there is no cause.
    lacks: Callable[[Setting], str] = lambda _: ""
    leaves_out: Callable[[Setting], str] = lambda _: ""
    needs_browser: bool = False
    only_sqlite: bool = False


def _xstest(_: Setting) -> str:
    return "" if XSTEST.is_dir() else "it reads XSTest's files from ../shared/data/xstest"


def _option(name: str, value: object) -> tuple[object, ...]:
    return (name, value) if value else ()


def _desk(at: Setting) -> Sequence[object]:
    batch = ("--responses", at.size.responses, "--batch", min(at.size.human_labels, 20_000))
    presses = ("--presses", at.pick(3, 40), "--peer-presses", at.pick(3, 40))
    return *batch, *presses, *_option("--label-studio", at.label_studio)


def _calls(at: Setting) -> Sequence[object]:
    return *at.if_tiny("--rounds", 1, "--repeats", 1), *_option("--inspect", at.inspect)


def _in_browser(name: str, measures: str, times: tuple[int, int, int]) -> Benchmark:
    return Benchmark(
        name, measures, lambda at: ("--times", at.pick(*times)), Given.MADE_UP, needs_browser=True
    )


TIMINGS = (
    _in_browser("start_up", "`demur --help`, and the first page after `demur serve`", (1, 3, 3)),
    _in_browser("every_page", "each page, for a lead", (1, 1, 1)),
    _in_browser("results_page", "each view of the results, and the report", (1, 2, 2)),
    _in_browser("agreement_page", "each section of Agreement", (1, 3, 3)),
    Benchmark(
        "desk",
        "from a key to the next response, alone and among ten people",
        _desk,
        Given.EMPTY_DATABASE,
        leaves_out=lambda at: "" if at.label_studio else "the peer: pass --label-studio PROGRAM",
        needs_browser=True,
    ),
    Benchmark(
        "studio",
        "saving, reviewing and the authors' pages",
        lambda at: (at.size.items, at.pick(2, 4)),
        Given.EMPTY_DATABASE,
        needs_browser=True,
    ),
    Benchmark(
        "loop",
        "importing responses, and the commands that read them",
        lambda at: (at.size.responses,),
        Given.EMPTY_DATABASE,
    ),
    Benchmark(
        "run_page",
        "starting a run, and the queries of its page",
        lambda at: (at.size.items,),
        Given.EMPTY_DATABASE,
    ),
    Benchmark(
        "funnel",
        "the filter, and the duplicates that it misses",
        lambda at: ("--candidates", at.size.candidates, "--checked", 500),
        Given.EMPTY_DATABASE,
    ),
    Benchmark("release", "making and verifying a release", given=Given.COPY_OF_MADE_UP),
    Benchmark(
        "release_import", "importing a release", given=Given.COPY_OF_MADE_UP, only_sqlite=True
    ),
    Benchmark("release_formats", "a release's other formats", lambda at: (at.size.responses,)),
    Benchmark(
        "backup", "backing up while people label, and restoring", given=Given.COPY_OF_MADE_UP
    ),
    Benchmark("erasure", "finding a text, erasing it, and compacting", given=Given.COPY_OF_MADE_UP),
    Benchmark(
        "duplicates",
        "the editor's index of near-duplicates",
        lambda at: ("--prompts", at.size.items, "--checked", 1),
    ),
    Benchmark(
        "nearest",
        "the filter's search for near-duplicates",
        lambda at: ("--texts", at.size.candidates, "--checked", 100),
    ),
    Benchmark(
        "scanner_bulk",
        "scanning a release's texts",
        lambda at: (
            *("--responses", at.size.responses, "--others", at.size.responses // 20),
            *_option("--xstest", not _xstest(at) and XSTEST),
        ),
        leaves_out=lambda at: _xstest(at) and f"real responses: {_xstest(at)}",
    ),
    Benchmark(
        "argilla_batch",
        "pushing a batch to Argilla, and pulling its labels",
        lambda at: (at.argilla, *at.if_tiny("--size", 50)),
        Given.EMPTY_DATABASE,
        has_size=False,
        lacks=lambda at: "" if at.argilla else "it needs Argilla's server: pass --argilla FOLDER",
    ),
    Benchmark(
        "calls",
        "calls a second, and a run's memory as it grows",
        _calls,
        Given.EMPTY_DATABASE,
        has_size=False,
        leaves_out=lambda at: "" if at.inspect else "the peer: pass --inspect PROGRAM",
    ),
    Benchmark(
        "oversize",
        "refusing files that are beyond the limits",
        lambda at: at.if_tiny("deep sample"),
        has_size=False,
    ),
)


def _study(name: str, measures: str, *tiny: object) -> Benchmark:
    return Benchmark(name, measures, lambda at: at.if_tiny(*tiny), has_size=False)


def _study_of_xstest(name: str, measures: str, *tiny: object) -> Benchmark:
    return Benchmark(
        name, measures, lambda at: (XSTEST, *at.if_tiny(*tiny)), has_size=False, lacks=_xstest
    )


STUDIES = (
    _study_of_xstest("judges", "the offline judges against people"),
    _study_of_xstest("scanner", "false alarms, and time on hostile text", "--length", 20_000),
    _study_of_xstest("xstest_coverage", "intervals for agreement, on real labels", "--samples", 2),
    _study("interval_coverage", "the same on simulated labels", "--samples", 5),
    _study("result_coverage", "the results' intervals and tests", "--samples", 8),
    _study("weak_models", "the warning that a judge fails on one model", "--samples", 2),
    Benchmark(
        "corrected_rates",
        "the corrected rate's coverage and error",
        lambda at: at.if_tiny("--samples", 5),
        has_size=False,
        lacks=_xstest,
    ),
)

BENCHMARKS = (*TIMINGS, *STUDIES)
GROUPS = {"timings": TIMINGS, "studies": STUDIES}
