"""Draw one panel of a chart, the same way for a figure and for the page."""

import textwrap
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import matplotlib.style
import numpy as np
from matplotlib.axes import Axes

from ..metrics.arrays import Array
from .charts import Panel, is_number, text

# Okabe and Ito's palette, which stays distinct under colour blindness.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")
# One more than the colours, so that 42 separators differ. Each is a marker and its glyph.
_MARKERS = ("o●", "s■", "^▲", "D◆", "v▼", "*★", "P✚")
# For matplotlib, and as a CSS border.
LINES = {
    "bound_db": ("-", "solid"),
    "reference_db": ("-", "solid"),
    "attainable_db": ("--", "dashed"),
    "do_nothing_db": ("--", "dashed"),
    "required_db": (":", "dotted"),
}
_SETTINGS = {
    "text.parse_math": False,
    "font.size": 8,
    "axes.titlesize": 8,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.unicode_minus": False,
    # Journals refuse Type 3 fonts.
    "pdf.fonttype": 42,
    "svg.fonttype": "none",
    # So that the same results give the same file.
    "svg.hashsalt": "icafair",
}
# Of a panel, and of one character of its text, in inches.
_WIDTH, _HEIGHT, CHARACTER = 2.4, 2.0, 0.07


@contextmanager
def own_style() -> Iterator[None]:
    """Ignore the user's matplotlibrc, which may ask for LaTeX or for fonts that are missing."""
    with matplotlib.style.context(["default", _SETTINGS]), warnings.catch_warnings():
        # A name in a script that the font lacks must not stop the report from being written.
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        yield


def style(index: int) -> tuple[str, str, str]:
    """The colour, matplotlib marker and glyph of a separator."""
    marker = _MARKERS[index % len(_MARKERS)]
    return _COLOURS[index % len(_COLOURS)], marker[0], marker[1]


def separator_look(index: int) -> dict[str, Any]:
    colour, marker, _ = style(index)
    # Hollow, and the circle wider than the square, so that equal scores do not hide each other.
    size = 7.5 if marker == "o" else 4.5
    return {"color": colour, "marker": marker, "markersize": size, "mfc": "none", "linewidth": 1}


def level_look(level: str) -> dict[str, Any]:
    return {"color": "0.3", "linestyle": LINES[level][0], "linewidth": 1}


def size(panel: Panel) -> tuple[float, float]:
    """In inches."""
    height = _HEIGHT + 0.14 * _title(panel).count("\n")
    if not _is_crowded(panel):
        return _WIDTH, height
    longest = max(len(line) for label in _labels(panel) for line in label.split("\n"))
    return min(max(_WIDTH, 0.6 + 0.22 * len(panel.xs)), 40), height + CHARACTER * longest


def draw(axes: Axes, panel: Panel, limits: tuple[float, float], indices: Mapping[str, int]) -> None:
    at, numeric = _positions(panel), _is_numeric(panel)
    step = np.diff(at).min() if len(at) > 1 else 1
    for level, values in panel.levels.items():
        ys = np.array([values.get(x, np.nan) for x in range(len(at))])
        if numeric and len(values) > 1:
            axes.plot(at, ys, marker="_", markersize=4, **level_look(level))
        else:
            ends = np.add.outer(at, [-0.4 * step, 0.4 * step, np.nan])
            axes.plot(ends.ravel(), ys.repeat(3), **level_look(level))
    names = sorted(panel.scores, key=indices.__getitem__)
    # Side by side, except on a scale, where a shifted line could seem to beat the bound.
    gap = 0 if numeric else 0.6 * step / len(names)
    for place, name in enumerate(names):
        points = [panel.scores[name].get(x, (np.nan, 0)) for x in range(len(at))]
        means, margins = np.transpose(points)
        xs, look = at + gap * (place - (len(names) - 1) / 2), separator_look(indices[name])
        axes.plot(xs, means, linestyle="-" if numeric else "none", **look)
        axes.vlines(xs, means - margins, means + margins, color=look["color"], linewidth=1)
    ticks = _spaced(at, _labels(panel)) if numeric else dict(zip(at, _labels(panel), strict=True))
    axes.set_xticks(list(ticks), list(ticks.values()), **_turned(panel))
    edge = 0.07 if numeric and len(at) > 1 else step / 2
    axes.set(xlim=(at[0] - edge, at[-1] + edge), ylim=limits, title=_title(panel))
    axes.set(xlabel=panel.x_label, ylabel=panel.y_label, axisbelow=True)
    axes.grid(axis="y", color="0.92")


def _is_numeric(panel: Panel) -> bool:
    return all(map(is_number, panel.xs))


def _is_crowded(panel: Panel) -> bool:
    """Whether the labels on the x axis must be rotated to fit."""
    needed = len(panel.xs) * (max(map(len, _labels(panel))) + 1) * CHARACTER
    return not _is_numeric(panel) and needed > _WIDTH - 0.3


def _turned(panel: Panel) -> dict[str, Any]:
    if not _is_crowded(panel):
        return {}
    # A long name on a slant would take the panel's width.
    if max(map(len, _labels(panel))) > 18:
        return {"rotation": 90}
    return {"rotation": 45, "ha": "right", "rotation_mode": "anchor"}


def _title(panel: Panel) -> str:
    unbroken = panel.title.replace(" = ", "\0=\0")
    return textwrap.fill(unbroken, 36, max_lines=6, placeholder=" …").replace("\0", " ")


def _labels(panel: Panel) -> list[str]:
    return [textwrap.fill(text(x), 44, max_lines=2, placeholder=" …") for x in panel.xs]


def _positions(panel: Panel) -> Array:
    """From 0 to 1. Numbers are on a linear or a logarithmic scale, whichever spreads them more."""
    if not _is_numeric(panel) or len(panel.xs) == 1:
        return np.linspace(0, 1, len(panel.xs))
    values = np.array(panel.xs, float)
    # The inverse sinh is like a logarithm, but is also defined at zero.
    least = np.abs(values[values != 0]).min()
    scales = values, np.log(values) if values[0] > 0 else np.arcsinh(values / least)
    spread = [(each - each[0]) / np.ptp(each) for each in scales]
    return np.asarray(max(spread, key=lambda each: np.diff(each).min()))


def _spaced(at: Array, labels: list[str]) -> dict[float, str]:
    """A tick for every value, and a label for as many as have room."""
    ticks, taken = {}, -1.0
    for position, label in zip(at, labels, strict=True):
        half = (len(label) + 1) * CHARACTER / 2 / (_WIDTH - 0.7)
        has_room = position - half >= taken
        ticks[position], taken = (label, position + half) if has_room else ("", taken)
    return ticks
