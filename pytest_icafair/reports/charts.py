"""The page's pictures. No text of a user's enters them: the page holds the legend."""

import base64
import io
import json
from collections.abc import Sequence

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from .results import Result, median_db

# Okabe and Ito's palette, which stays distinct under colour blindness, and a marker for each.
_STYLES = (
    ("#0072b2", "o", "●"),
    ("#d55e00", "s", "■"),
    ("#009e73", "^", "▲"),
    ("#cc79a7", "D", "◆"),
    ("#e69f00", "v", "▼"),
    ("#56b4e9", "*", "★"),
)


def style(index: int) -> tuple[str, str, str]:
    """The colour, matplotlib marker and glyph of a separator."""
    return _STYLES[index % len(_STYLES)]


def sinr_against_noise(groups: Sequence[Sequence[Result]]) -> str | None:
    limits = {"bound_db": ("MMSE bound", "-"), "attainable_db": ("attainable (estimate)", "--")}
    return _curves(groups, "SINR", "sigma", "noise σ", limits)


def mer_against_bit_rate(groups: Sequence[Sequence[Result]]) -> str | None:
    return _curves(
        groups, "MER", "kbps", "bit rate (kbps)", {"do_nothing_db": ("doing nothing", "--")}
    )


def gain_picture(gain: list[list[float]]) -> str:
    figure = Figure(figsize=(2.9, 2.4), layout="constrained")
    axes = figure.subplots()
    figure.colorbar(axes.imshow(gain, vmin=0, vmax=1, cmap="Blues"))
    axes.set(xlabel="source", ylabel="matched output", title="|WA|")
    axes.locator_params(integer=True, nbins=6)
    return _data_uri(figure)


def _curves(
    groups: Sequence[Sequence[Result]],
    metric: str,
    key: str,
    label: str,
    limits: dict[str, tuple[str, str]],
) -> str | None:
    """Plot the largest family of results that differ in ``key`` alone."""
    families: dict[str, dict[int, dict[float, Result]]] = {}
    for index, group in enumerate(groups):
        for result in group:
            rest = dict(result["parameters"])
            if (value := rest.pop(key, None)) and result["metric"] == metric:
                family = families.setdefault(json.dumps(rest, sort_keys=True), {})
                family.setdefault(index, {})[value] = result
    if not families:
        return None
    family = max(families.values(), key=lambda lines: len(set().union(*lines.values())))
    figure = Figure(figsize=(5, 3.4), layout="constrained")
    axes = figure.subplots()
    every = {value: result for line in family.values() for value, result in line.items()}
    for field, (name, dashes) in {**limits, "required_db": ("required", ":")}.items():
        levels = {value: result[field] for value, result in every.items()}
        _plot(axes, levels, color="0.3", ls=dashes, marker="_", label=name)
    for index, line in family.items():
        colour, marker, _ = style(index)
        scores = {value: median_db(result) for value, result in line.items()}
        _plot(axes, scores, color=colour, marker=marker, markersize=5, linewidth=1.2)
    axes.set(xscale="log", xlabel=label, ylabel=f"median {metric} of the worst source (dB)")
    axes.set_xticks(sorted(every), [f"{value:.3g}" for value in sorted(every)])
    axes.minorticks_off()
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(color="0.92")
    figure.legend(frameon=False, loc="outside upper center", ncols=3, fontsize=9)
    return _data_uri(figure)


def _plot(axes: Axes, points: dict[float, float | None], **look: object) -> None:
    known = sorted((x, y) for x, y in points.items() if y is not None)
    if known:
        axes.plot(*zip(*known, strict=True), **look)  # type: ignore[arg-type]


def _data_uri(figure: Figure) -> str:
    svg = io.BytesIO()
    # A fixed salt and no date, so that the same results give the same page.
    with matplotlib.rc_context({"svg.hashsalt": "icafair"}):
        figure.savefig(svg, format="svg", metadata={"Date": None})
    return f"data:image/svg+xml;base64,{base64.b64encode(svg.getvalue()).decode()}"
