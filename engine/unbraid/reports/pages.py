"""A result as HTML: a web page that needs no other file, or a short view for a notebook."""

from base64 import b64encode
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from unbraid.data.progress import Job
from unbraid.data.verdict import Verdict
from unbraid.data.version import __version__
from unbraid.reports.drawing import drawn
from unbraid.reports.sounds import excerpts
from unbraid.reports.tables import tables_of
from unbraid.views.figures import Figure


def web_page(
    title: str,
    verdict: Verdict,
    figures: Sequence[Figure],
    record: Mapping[str, Any],
    rows: Sequence[Sequence[str]],
) -> Job[str]:
    """`record` is the run as report.json has it."""
    drawings = yield from drawn(figures)
    playlists = yield from excerpts({each.title: each.signals for each in drawings if each.signals})
    parts = {"drawings": drawings, "playlists": playlists, "tables": tables_of(record, rows)}
    return _rendered("page.html", title=title, verdict=verdict, version=__version__, **parts)


def notebook_view(verdict: Verdict, figures: Sequence[Figure], rows: Sequence[Sequence[str]]) -> Job[str]:
    return _rendered("notebook.html", verdict=verdict, drawings=(yield from drawn(figures)), rows=rows)


def _rendered(template: str, **parts: Any) -> str:
    return _environment().get_template(template).render(**parts)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__, ""),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["base64"] = lambda content: b64encode(content).decode()
    return environment
