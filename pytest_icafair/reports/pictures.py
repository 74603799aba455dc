"""The page's pictures. Each panel is a separate image, so that they stack on a phone."""

import base64
import io
from collections.abc import Iterator, Mapping

from matplotlib.figure import Figure

from . import drawing
from .charts import Chart, Panel


def panels(chart: Chart, indices: Mapping[str, int]) -> Iterator[tuple[Panel, str, float]]:
    """Each panel, with its picture, and that picture's width in inches."""
    for panel in chart.panels:
        width, height = drawing.size(panel)
        figure = Figure(figsize=(width + 0.6, height + 0.2), layout="constrained")
        drawing.draw(figure.subplots(), panel, chart.limits, indices)
        yield panel, _data_uri(figure), figure.get_figwidth()


def gain(values: list[list[float]]) -> str:
    figure = Figure(figsize=(2.6, 2.1), layout="constrained")
    axes = figure.subplots()
    figure.colorbar(axes.imshow(values, vmin=0, vmax=1, cmap="Blues"))
    axes.set(xlabel="source", ylabel="matched output", title="|WA|")
    axes.locator_params(integer=True, nbins=6)
    return _data_uri(figure)


def _data_uri(figure: Figure) -> str:
    svg = io.BytesIO()
    figure.savefig(svg, format="svg", metadata={"Date": None})
    return f"data:image/svg+xml;base64,{base64.b64encode(svg.getvalue()).decode()}"
