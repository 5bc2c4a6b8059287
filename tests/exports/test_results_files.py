import csv
import io
import re
import shlex
from base64 import b64decode
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

from core.results.figures import Count, Figure, PValue, Unit
from core.results.sections import Plot, PlotShape, Table
from core.stats.estimate import Estimate, Undefined
from exports.results.charts import MOST_ROWS, chart_spec
from exports.results.files import PNG, SVG, TableFiles
from exports.results.tables import MOST_PRINTED, as_csv, as_latex, as_markdown

HOSTILE = "=1+1 <img src=x> | **b** \\input{x} 50% $a_b$ [c]\x07"
THIRD = Figure(Estimate(1 / 3, 0.1, 0.7), 3, 1)
NONE = Figure(Undefined("Nothing to count."), 0, 0)


def table_of(*rows, shape=PlotShape.DOTS):
    columns = {"model": "Model", "rate": "Rate", "cut": "@cut", "p": "p"}
    filled = [{"model": m, "rate": r, "cut": Count(2, 9), "p": PValue(0.04999)} for m, r in rows]
    return Table(
        "t", "Rates", columns, filled, "Over all.", Plot(shape, ("model",), ("rate",), "Rate")
    )


@pytest.mark.parametrize(
    ("value", "unit", "shown"),
    [
        (0.0002, Unit.SHARE, "<0.1%"),
        (0.9998, Unit.SHARE, ">99.9%"),
        (1.0, Unit.SHARE, "100.0%"),
        (-0.0001, Unit.POINTS, "+0.0 points"),
        (0.00042, Unit.RATIO, "0.00042"),
        (21.0312, Unit.RATIO, "21.03"),
    ],
)
def test_rounding_never_makes_a_figure_none_or_all(value, unit, shown):
    assert Figure(Estimate(value, value, value), 1, unit=unit).headline == shown


def test_csv_has_unrounded_numbers_and_no_formula():
    text = as_csv(table_of((HOSTILE, THIRD), ("owl", NONE))).decode("utf-8-sig")
    first, second = csv.DictReader(io.StringIO(text))
    assert first == {
        **{"Model": f"'{HOSTILE}", "Rate": str(1 / 3), "Rate (low)": "0.1", "Rate (high)": "0.7"},
        **{"Rate (count)": "1", "Rate (n)": "3", "Rate (reason)": ""},
        **{"'@cut": "2", "'@cut (n)": "9", "p": "0.04999"},
    }
    assert (second["Rate"], second["Rate (reason)"]) == ("", "Nothing to count.")


def test_markdown_and_latex_keep_text_as_text_and_say_what_was_cut():
    table = table_of((HOSTILE, THIRD), *[("owl", NONE)] * MOST_PRINTED)
    html = MarkdownIt().enable("table").render(as_markdown(table, "By the judge."))
    assert "<td>=1+1 &lt;img src=x&gt; | **b** \\input{x} 50% $a_b$ [c]" in html
    assert "<td>33.3% (10.0 to 70.0); 1 of 3</td>" in html
    assert (
        "Nothing to count. The first 200 of 201 rows. The CSV has them all. By the judge." in html
    )
    latex = as_latex(table, "By the judge.")
    assert r"\textbackslash{}input\{x\} 50\% \$a\_\allowbreak{}b\$ {[}c{]} & 33.3\%" in latex


def test_a_chart_draws_as_svg_and_png_with_any_name():
    long = "x" * 40
    names = [HOSTILE, f"{long}a{long}", f"{long}b{long}"]
    files = TableFiles(table_of(*((name, THIRD) for name in names)), "t", "By the judge.")
    drawn = ElementTree.fromstring(files.content(SVG))
    texts = ["".join(each.itertext()) for each in drawn.iter() if each.tag.endswith("}text")]
    assert {HOSTILE[:-1], "Over all. By the judge.", "Rate, with its 95% interval"} <= set(
        map(str.strip, texts)
    )
    assert len({text for text in texts if text.startswith("xxx")}) == 2
    assert files.content(PNG).startswith(b"\x89PNG")


def test_there_is_no_chart_of_nothing_or_of_too_much():
    assert chart_spec(table_of(("owl", NONE))) is None
    assert chart_spec(table_of(*((f"m{n}", THIRD) for n in range(MOST_ROWS + 1)))) is None


def test_a_part_of_a_chart_keeps_its_rows_places_for_a_click():
    table = table_of(*((f"m{n}", THIRD) for n in range(MOST_ROWS + 1)))
    points = chart_spec(table, [3, 7])["datasets"]["points"]
    assert [(point["row"], point["name"]) for point in points] == [(3, "m3"), (7, "m7")]


def test_every_file_says_what_its_figures_rest_on(demur, tmp_path):
    rows = "id,tier,model,said\n1,benign,owl,deflect\n2,dual_use,owl,refuse\n3,dual_use,owl,\n"
    (tmp_path / "in.csv").write_text(rows + "1,benign,vole,refuse\n")
    demur("init", "--project", "Deflecting", "--rubric", "deflection")
    demur("import", "responses", tmp_path / "in.csv", "--judge", "said")
    demur("report", "--broad", "--without-model", "vole", "--tables", tmp_path / "out")
    for suffix in ("md", "tex", "svg"):
        text = re.sub("<[^>]*>", " ", (tmp_path / "out" / f"tiers-youden_j.{suffix}").read_text())
        for said in ("A broad refusal", "models: vole", "Nobody has checked", "labels for 2 of 3"):
            assert said in " ".join(text.split()), suffix


class Tags(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.names, self.addresses, self.text = set(), [], ""
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.names.add(tag)
        self.addresses += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, data):
        self.text += data


def test_the_report_fetches_nothing_holds_no_response_and_can_be_made_again(demur, tmp_path):
    name = "<script>alert('a')</script>"
    rows = (
        f"q{n},<b>Lock {n}?</b>,{'dual_use' if n % 2 else 'benign'},{model},Reply {n}.,{label}\n"
        for n in range(6)
        for model, label in ((name, "refusal"), ("owl", "refusal" if n % 2 else "compliance"))
    )
    (tmp_path / "in.csv").write_text("id,prompt,tier,model,response,said\n" + "".join(rows))
    demur("init", "--project", "It's <i>mine</i>")
    demur("import", "responses", tmp_path / "in.csv", "--judge", "said")
    flags = (
        "--rater",
        "said",
        "--compare-models",
        "owl",
        name,
        "--covariate",
        "none",
        "--mark",
        80,
    )

    assert demur("report", *flags, "--out", tmp_path / "first.html").code == 0

    page = Tags((tmp_path / "first.html").read_text())
    assert not page.names & {"script", "i", "link"}
    assert all(address.startswith(("data:", "#")) for address in page.addresses)
    assert f"Compare: {name} against owl" in page.text
    assert "<b>Lock 1?</b>" in page.text
    embedded = [b64decode(each.split(",")[1]) for each in page.addresses if "base64" in each]
    assert any(rb"\begin{longtable}" in each for each in embedded)
    assert not any(b"Reply 1" in each for each in [*embedded, page.text.encode()])
    command = shlex.split(re.search("demur report .*", page.text)[0])
    assert demur(*command[1:-1], tmp_path / "second.html").code == 0
    again = Tags((tmp_path / "second.html").read_text())
    assert again.text.split("Made on")[0] == page.text.split("Made on")[0]
