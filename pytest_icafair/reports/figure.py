"""A figure for a paper: a PDF has one page for each chart, and an image stacks the charts."""

import io
import math
import textwrap
from collections.abc import Mapping, Sequence

from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure, SubFigure
from matplotlib.lines import Line2D

from . import drawing
from .charts import LEVELS, NOTE, Chart, of_sweeps
from .results import Result, indices

# In inches: the width of a page's text, and the height of a line.
_PAGE, _LINE = 7.2, 0.16
_DPI, _MAX_PIXELS = 200, 20_000


@drawing.own_style()
def render_figure(results: Sequence[Result], versions: str, form: str) -> bytes:
    charts, notes = of_sweeps(results)
    blocks = [_Block(chart, indices(results)) for chart in charts]
    notes = notes if blocks else ["Nothing was scored.", *notes]
    file = io.BytesIO()
    # With no date, so that the same results give the same file.
    if form == "pdf":
        with PdfPages(file, metadata={"Subject": versions, "CreationDate": None}) as pages:
            for block in blocks[:-1]:
                pages.savefig(_figure([block], []))
            pages.savefig(_figure(blocks[-1:], notes))
    else:
        figure = _figure(blocks, notes)
        dpi = min(_DPI, _MAX_PIXELS / max(figure.get_size_inches()))
        metadata = {"Description": versions, "Date": None}
        figure.savefig(file, format=form, dpi=dpi, metadata=metadata)
    return file.getvalue()


class _Block:
    """A chart's panels in a grid, between its title and its legend."""

    def __init__(self, chart: Chart, indices: Mapping[str, int]) -> None:
        self.chart, self._indices = chart, indices
        width, height = map(max, zip(*map(drawing.size, chart.panels), strict=True))
        most = max(int(_PAGE * 1.01 / width), 1)
        # A column for each value of the last key, if they fit.
        self._columns = chart.columns if 1 < chart.columns <= most else min(len(chart.panels), most)
        self._rows = math.ceil(len(chart.panels) / self._columns)
        self.width = max(self._columns * width, _PAGE / 2)
        names = sorted(chart.separators, key=indices.__getitem__)
        self._legend = [(name, drawing.separator_look(indices[name])) for name in names]
        self._legend += [(LEVELS[level], drawing.level_look(level)) for level in chart.levels]
        labels = [_wrapped([name], self.width - 0.7) for name, _ in self._legend]
        # The space keeps a name that starts with an underscore, which matplotlib would drop.
        self._labels = [f" {label}" for label in labels]
        longest = max(map(len, labels)) * drawing.CHARACTER + 0.5
        self._legend_columns = max(int(self.width / longest), 1)
        self._title = _wrapped([chart.title], self.width * 0.8)
        lines = _lines(*labels) // self._legend_columns + 1 + _lines(self._title)
        self.height = self._rows * height + (lines + 1) * _LINE

    def draw(self, figure: SubFigure) -> None:
        figure.suptitle(self._title, fontweight="bold")
        limits, grid = self.chart.limits, figure.add_gridspec(self._rows, self._columns)
        for place, panel in enumerate(self.chart.panels):
            axes = figure.add_subplot(grid[place])
            drawing.draw(axes, panel, limits, self._indices)
            if place % self._columns:
                axes.set_ylabel("")
        figure.legend(
            [Line2D([], [], **look) for _, look in self._legend],
            self._labels,
            loc="outside lower center",
            ncols=self._legend_columns,
            frameon=False,
        )


def _figure(blocks: Sequence[_Block], notes: Sequence[str]) -> Figure:
    width = max((block.width for block in blocks), default=_PAGE)
    paragraphs = [NOTE] if blocks else []
    for block in blocks:
        prefix = f"{block.chart.title}. " if len(blocks) > 1 else ""
        paragraphs += [prefix + note for note in block.chart.notes]
    footer = _wrapped([*paragraphs, *notes], width)
    heights = [*(block.height for block in blocks), (_lines(footer) + 0.5) * _LINE * 0.85]
    figure = Figure(figsize=(width, sum(heights)), layout="constrained")
    *parts, foot = figure.subfigures(len(heights), squeeze=False, height_ratios=heights).flat
    for block, part in zip(blocks, parts, strict=True):
        block.draw(part)
    foot.text(0.01, 0.5, footer, fontsize=7, color="0.3", va="center")
    return figure


def _wrapped(paragraphs: Sequence[str], width: float) -> str:
    return "\n".join(textwrap.fill(each, int(width / drawing.CHARACTER)) for each in paragraphs)


def _lines(*texts: str) -> int:
    return sum(text.count("\n") + 1 for text in texts)
