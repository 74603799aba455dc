"""What each chart shows, as plain numbers and words."""

import json
import statistics
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from .._text import some
from ..metrics.arrays import DB_LIMIT
from .results import Result, compared, grouped, has_score, mean_and_margin, of_scenarios, suite_name

LEVELS = {
    "bound_db": "MMSE bound",
    "reference_db": "reference",
    "attainable_db": "attainable (estimate)",
    "do_nothing_db": "doing nothing",
    "required_db": "required",
}
NOTE = "Points are the worst source's mean over draws, with 95% confidence intervals."
MAX_CHARTS, MAX_PANELS = 20, 36
_MAX_NAMED = 50
_UNSWEPT = "scenarios with no sweep"
_AXES = {
    "sigma": "noise σ",
    "snr_db": "SNR (dB)",
    "n_samples": "samples",
    "kbps": "bit rate (kbps)",
    "rt60": "RT60 (s)",
}


@dataclass
class Panel:
    title: str
    x_label: str
    y_label: str
    xs: list[Any]
    # By separator or level, then by the place in ``xs``. A score is a mean and its margin.
    scores: dict[str, dict[int, tuple[float, float]]] = field(default_factory=dict)
    levels: dict[str, dict[int, float]] = field(default_factory=dict)


@dataclass
class Chart:
    title: str
    panels: list[Panel]
    # The results that the chart shows, and notes on the results that it leaves out.
    drawn: list[Result]
    notes: list[str]
    # How many values the last of the panels' keys has.
    columns: int = 1

    @property
    def separators(self) -> list[str]:
        return list(dict.fromkeys(result["separator"] for result in self.drawn))

    @property
    def levels(self) -> list[str]:
        return [name for name in LEVELS if any(name in panel.levels for panel in self.panels)]

    @property
    def limits(self) -> tuple[float, float]:
        """One scale in dB for all its panels."""
        ys = [y for p in self.panels for line in p.levels.values() for y in line.values()]
        for line in (line for panel in self.panels for line in panel.scores.values()):
            ys += (mean + sign * margin for mean, margin in line.values() for sign in (-1, 1))
        room = max(0.05 * (max(ys) - min(ys)), 0.5)
        return min(ys) - room, max(ys) + room


def of_sweeps(
    results: Sequence[Result], is_wanted: Callable[[Result], bool] = lambda result: True
) -> tuple[list[Chart], list[str]]:
    """A chart for each sweep and one for the rest, and notes on what belongs to none of them."""
    comparable = compared(results)
    scored = [each for each in of_scenarios(comparable) if has_score(each) and is_wanted(each)]
    scored.sort(key=lambda result: (not result["swept"], result["place"]))
    sweeps = list(grouped(scored, _sweep).values())[:MAX_CHARTS]
    charts = [_chart(_title(group[0]), group, _coordinates) for group in sweeps]
    drawn = {id(result) for chart in charts for result in chart.drawn}
    missing = grouped((r for r in results if id(r) not in drawn and is_wanted(r)), _title)
    for chart in charts:
        chart.notes += _not_drawn(missing.pop(chart.title, []), comparable)
    in_no_chart = [result for group in missing.values() for result in group]
    return charts, list(_not_drawn(in_no_chart, comparable))


def is_study(result: Result) -> bool:
    # The kind "error" hides what the test's kind was, so that test may belong to a study.
    return bool(result["swept"]) or result["kind"] in ("measurement", "error")


def against(key: str, metric: str, results: Sequence[Result]) -> Chart | None:
    """The largest family of results, outside any study, that differ in ``key`` alone."""
    usable = (
        result
        for result in compared(results)
        if result["metric"] == metric and result["parameters"].get(key) and not is_study(result)
    )
    families = grouped(filter(has_score, usable), lambda result: _fixed(result, [key])).values()
    if not families:
        return None
    family = max(families, key=lambda each: len({result["parameters"][key] for result in each}))
    chart = _chart("", family, lambda result: {key: result["parameters"][key]})
    names = some(list(dict.fromkeys(result["scenario"] for result in chart.drawn)), _MAX_NAMED)
    chart.notes.append(f"Drawn from {names}; the tables have the rest.")
    return chart


def by_frequency(result: Result, separator: str) -> Chart:
    bands = result["by_frequency"]
    panel = Panel("", "frequency (Hz)", "worst source (dB)", [round(f) for f in bands["hertz"]])
    panel.scores[separator] = {x: (y, 0) for x, y in enumerate(bands["score_db"])}
    panel.levels["reference_db"] = dict(enumerate(bands["reference_db"]))
    return Chart("", [panel], [result], [])


def is_number(value: Any) -> bool:
    return type(value) in (int, float)


def text(value: Any) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(text, value))}]"
    return f"{value:.6g}" if isinstance(value, float) else str(value)


def _title(result: Result) -> str:
    return str(result["study"]) if result["swept"] else _UNSWEPT


def _coordinates(result: Result) -> dict[str, Any]:
    return dict(result["swept"] or {"scenario": result["scenario"]})


def _sweep(result: Result) -> object:
    """A key that is equal for results that belong in the same chart."""
    problem = _fixed(result, result["swept"]) if result["swept"] else None
    return _title(result), result["metric"], tuple(result["swept"]), problem


def _fixed(result: Result, varied: Sequence[str]) -> str:
    fixed = {key: value for key, value in result["parameters"].items() if key not in varied}
    return json.dumps(fixed, sort_keys=True)


def _chart(
    title: str, results: Sequence[Result], coordinates: Callable[[Result], dict[str, Any]]
) -> Chart:
    """The first coordinate goes on the x axis, and each combination of the rest has a panel."""
    key, *others = coordinates(results[0])
    xs = list({repr(x): x for x in (coordinates(result)[key] for result in results)}.values())
    xs = sorted(xs) if all(map(is_number, xs)) else xs

    def heading(result: Result) -> str:
        return ", ".join(f"{name} = {text(coordinates(result)[name])}" for name in others)

    columns = len({repr(coordinates(result)[name]) for result in results for name in others[-1:]})
    chart = Chart(title, [], [], [], columns or 1)
    limitless: dict[str, None] = {}
    for name, group in list(grouped(results, heading).items())[:MAX_PANELS]:
        panel = Panel(name, _AXES.get(key, key), f"{results[0]['metric']} (dB)", xs)
        chart.panels.append(panel)
        for result in group:
            x = xs.index(coordinates(result)[key])
            if x in (line := panel.scores.setdefault(result["separator"], {})):
                continue  # two tests ran it
            line[x] = mean_and_margin(result["scores_db"])
            chart.drawn.append(result)
            for level, value_db in _levels(result):
                if abs(value_db) < DB_LIMIT:
                    panel.levels.setdefault(level, {}).setdefault(x, value_db)
                else:
                    limitless[LEVELS[level]] = None
    if limitless:
        chart.notes.append(f"Not drawn where infinite: {', '.join(limitless)}.")
    return chart


def _levels(result: Result) -> Iterator[tuple[str, float]]:
    """Average each level over the draws, like the scores, so that no score seems above a bound."""
    for level in LEVELS:
        if result[level] is not None:
            each = [draw[level] for draw in result["draws"] if level in draw]
            yield level, statistics.fmean(each or [result[level]])


def _not_drawn(missing: Sequence[Result], comparable: Sequence[Result]) -> Iterator[str]:
    comparable_ids = set(map(id, comparable))
    later_variants = [result for result in missing if id(result) not in comparable_ids]
    others = [result for result in missing if id(result) in comparable_ids]
    for suite in grouped(later_variants, suite_name):
        yield f"Not drawn: the variants of {suite} after its first."

    def reason(result: Result) -> tuple[str, str]:
        if not has_score(result):
            return result["separator"], result["outcome"]
        why = "too many to show" if result["record"] == "scenario" else "not a scenario"
        return result["separator"], why

    for (name, why), group in grouped(others, reason).items():
        names = some(list(dict.fromkeys(result["scenario"] for result in group)), _MAX_NAMED)
        yield f"Not drawn ({why}): {name} on {names}."
