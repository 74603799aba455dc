"""What the two reproductions share: their command line, a progress bar, figures and tables."""

import argparse
import os
import warnings
from multiprocessing import Pool
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from threadpoolctl import threadpool_limits
from tqdm import tqdm


def command_line(description):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--quick", action="store_true", help="a rough run that takes seconds")
    parser.add_argument(
        "--out", type=Path, default=Path("build/figures"), help="the figures' folder"
    )
    return parser


def run_all(job, inputs, label):
    """``job(*each)`` for each input, on every core."""
    with Pool(os.cpu_count(), _prepare_worker) as pool:
        pending = [pool.apply_async(job, each) for each in inputs]
        return [result.get() for result in tqdm(pending, label)]


def _prepare_worker():
    threadpool_limits(1)
    # Near-Gaussian sources keep the libraries from converging, as the experiment intends.
    warnings.simplefilter("ignore")


def panels(rows, columns, **sharing):
    figure = Figure(figsize=(3.6 * columns + 1.4, 3 * rows + 0.3), layout="constrained")
    grid = figure.subplots(rows, columns, squeeze=False, **sharing)
    for axes in grid.flat:
        axes.grid(color="0.92")
        axes.spines[["top", "right"]].set_visible(False)
    return figure, grid


def save(figure, folder, name):
    handles, labels = figure.axes[0].get_legend_handles_labels()
    figure.legend(handles, labels, loc="outside right center", frameon=False)
    folder.mkdir(parents=True, exist_ok=True)
    figure.savefig(folder / f"{name}.png", dpi=80)


def print_table(title, heading, rows, digits=1):
    """``rows`` maps a label to its numbers."""
    print(f"\n{title}\n\n| | {' | '.join(map(str, heading))} |\n|{' --- |' * (len(heading) + 1)}")
    for label, values in rows.items():
        cells = ["" if np.isnan(value) else f"{value:.{digits}f}" for value in values]
        print(f"| {label} | {' | '.join(cells)} |")
