"""One self-contained HTML page."""

import operator
from collections.abc import Sequence

import jinja2

from . import charts, comparison, drawing, pictures, tables
from .results import (
    Result,
    alike,
    by_suite,
    case_name,
    first_variants,
    grouped,
    indices,
    is_measurement,
    median_db,
    notes,
    of_suites,
    suite_name,
    tally,
)


@drawing.own_style()
def render_page(results: Sequence[Result], errors: Sequence[str], versions: str) -> str:
    assertions = [result for result in results if result["record"] == "assertion"]
    judged = [result for result in of_suites(results) if not is_measurement(result)]
    scenarios = grouped(judged, operator.itemgetter("scenario"))
    failures = alike(result for result in results if result["outcome"] in ("failed", "xfailed"))
    studies, undrawn = charts.of_sweeps(results, charts.is_study)
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__, ""),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return environment.get_template("page.html").render(
        results=results,
        errors=errors,
        versions=versions,
        indices=indices(results),
        suites=by_suite([*of_suites(results), *assertions]),
        firsts=first_variants(results),
        judged=by_suite(judged),
        glance={name: by_suite(scenarios[name]) for name in sorted(scenarios)},
        overviews={
            "SINR against noise": charts.against("sigma", "SINR", results),
            "MER against bit rate": charts.against("kbps", "MER", results),
        },
        studies=studies,
        undrawn=undrawn,
        failures=failures,
        anchors={each["test"]: index for index, group in enumerate(failures) for each in group},
        charts=charts,
        comparison=comparison,
        drawing=drawing,
        pictures=pictures,
        tables=tables,
        **{each.__name__: each for each in (case_name, median_db, notes, suite_name, tally)},
    )
