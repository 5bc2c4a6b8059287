"""A chart as a file. It is drawn on this machine, and may fetch nothing."""

from textwrap import wrap

from core.phrases import printable
from exports.results.charts import Spec


def as_svg(spec: Spec) -> str:
    # It is large, and a page needs it only for a download.
    import vl_convert

    return vl_convert.vegalite_to_svg(spec, allowed_base_urls=[])


def as_png(svg: str) -> bytes:
    """At three times its size, which is enough for print."""
    import vl_convert

    return vl_convert.svg_to_png(svg, scale=3)


def captioned(spec: Spec, title: str, caption: str) -> Spec:
    """So that a picture that travels alone still says what it is of."""
    heading = {"text": printable(title), "subtitle": wrap(printable(caption), 110)}
    return spec | {"title": heading | {"anchor": "start", "frame": "bounds", "offset": 12}}
