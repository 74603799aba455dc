"""One self-contained HTML page."""

from collections.abc import Sequence

import jinja2
import matplotlib.style

from . import charts, comparison, tables
from .results import Result, by_separator, median_db, notes, of_suites, tally


# Not the user's matplotlibrc, which may ask for LaTeX or for fonts that are not there.
@matplotlib.style.context("default")
def render_page(results: Sequence[Result], errors: Sequence[str], versions: dict[str, str]) -> str:
    suites = by_separator(of_suites(results))
    assertions = [result for result in results if result["record"] == "assertion"]
    groups = [*suites.values(), *by_separator(assertions).values()]
    glance: dict[str, dict[str, Result]] = {}
    for result in sorted(of_suites(results), key=lambda result: result["scenario"]):
        glance.setdefault(result["scenario"], {})[result["separator"]] = result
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
        notes=notes,
        groups=groups,
        suites=suites,
        glance=glance,
        noise_chart=charts.sinr_against_noise(groups),
        rate_chart=charts.mer_against_bit_rate(groups),
        failures=[result for result in results if result["outcome"] in ("failed", "xfailed")],
        versions=versions,
        charts=charts,
        tables=tables,
        comparison=comparison,
        tally=tally,
        median_db=median_db,
    )
