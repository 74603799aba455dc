"""Redraw the figures of Puigt et al., on the effects of audio coding on ICA."""

import itertools
import warnings
from pathlib import Path

import numpy as np
from common import command_line, panels, print_table, run_all, save
from scipy.signal.windows import tukey

from pytest_icafair import metrics, mp3_mixture, reference, stft

ALPHAS = (0.1, 0.5, 0.9)
MODES = ("stereo", "joint")
# (kbps, sample rate). As in the paper, the lowest bit rates are coded after resampling.
CODINGS = ((None, 22050), (160, 22050), (64, 22050), (32, 22050), (16, 16000), (8, 8000))
LENGTHS = 2 ** np.arange(7, 17)
WINDOWS = 2 ** np.arange(7, 14)
SECONDS = 2**16 / 22050
EXCERPTS = 8
# The method minimises the GMI, for which the paper takes eight frames.
BLOCKS = 8
TABLE_KBPS = (None, 160, 64, 32, 16, 8)


def draw(corpus, pair, sample_rate=22050, **settings):
    """The same seconds of one pair of equally loud sources, whatever the coding."""
    origin = {"audio": corpus} if isinstance(corpus, Path) else {"sources": corpus}
    size = {"n_samples": int(SECONDS * sample_rate), "sample_rate": sample_rate}
    return mp3_mixture(level_db=0, rng=pair, **origin | size | settings)


def by_length(measure, signals, most):
    """The mean over disjoint excerpts of each length; NaN where the record is too short."""
    means = []
    for length in LENGTHS:
        starts = np.arange(signals.shape[1] // length) * length
        excerpts = [
            signals[:, start : start + length] for start in starts[:: len(starts) // most or 1]
        ]
        values = [measure(excerpt) for excerpt in excerpts if np.ptp(excerpt, axis=1).all()]
        means.append(np.mean(values) if values else np.nan)
    return means


def by_window(measure, signals):
    """The mean over all bins for each window; NaN where the record is too short."""
    # Cut off sharply, both signals would click, and bins that the encoder emptied would hold that.
    faded = signals * tukey(signals.shape[1], 0.02)
    return [
        measure(stft(faded, window)).mean() if BLOCKS * window <= faded.shape[1] else np.nan
        for window in WINDOWS
    ]


def mer_db(mixture, X=None):
    unmixing = reference.pham_cardoso(mixture.X if X is None else X, n_blocks=BLOCKS)
    # A mixture coded down to one channel gives one column: the other source is lost, at 0 dB.
    return np.maximum(metrics.mer_db(np.linalg.pinv(unmixing), mixture.mixing), 0).mean()


def dependence(corpus, pair):
    """GMI of the coded sources: (codings, lengths + windows)."""
    rows = []
    for kbps, rate in CODINGS:
        S = draw(corpus, pair, rate, kbps=kbps, coded="sources", alpha=0).X
        rows.append(by_length(metrics.gmi, S, 512) + by_window(metrics.gmi_by_bin, S))
    return rows


def separation(corpus, pair, alpha, mode):
    """MER on the coded mixture: (codings, lengths + windows)."""
    rows = []
    for kbps, rate in CODINGS:
        mixture = draw(corpus, pair, rate, kbps=kbps, mode=mode, alpha=alpha)

        def per_bin(spectra, mixture=mixture):
            estimates = np.linalg.pinv(
                reference.pham_cardoso(spectra, n_sources=2, n_blocks=BLOCKS)
            )
            return metrics.mer_by_bin_db(estimates, mixture.mixing)

        in_time = by_length(lambda X, mixture=mixture: mer_db(mixture, X), mixture.X, EXCERPTS)
        rows.append(in_time + by_window(per_bin, mixture.X))
    return rows


def whole_record(corpus, pair, alpha, mode):
    return [mer_db(draw(corpus, pair, kbps=kbps, mode=mode, alpha=alpha)) for kbps in TABLE_KBPS]


def other_codings(corpus, pair, n_sources, codec, mode):
    """Worst-column MER at 8, 16, 32 and 64 kbps for each channel. A lost source is 0 dB."""
    settings = {"n_sources": n_sources, "codec": codec, "mode": mode, "sample_rate": 24000}
    mixtures = [draw(corpus, pair, kbps=share * n_sources, **settings) for share in (8, 16, 32, 64)]
    estimates = [np.linalg.pinv(reference.efica(mixture.X)) for mixture in mixtures]
    return [max(metrics.mer_db(each, mixtures[0].mixing).min(), 0) for each in estimates]


def sweep(job, label, *axes):
    """The job's results, with one leading axis for each list of arguments."""
    results = np.array(run_all(job, list(itertools.product(*axes)), label))
    return results.reshape(*map(len, axes), *results.shape[1:])


def name_of(corpus):
    return corpus.name if isinstance(corpus, Path) else f"generated {corpus}"


def coding_names():
    return [f"{kbps} kbps, {rate / 1000:g} kHz" if kbps else "uncoded" for kbps, rate in CODINGS]


def show(curves, columns, corpora, x, title, labels, out, name):
    """Plot and print ``curves`` of (corpora, columns, codings, x)."""
    figure, grid = panels(len(corpora), len(columns), sharex=True, sharey=True)
    for (row, column), axes in np.ndenumerate(grid):
        rows = dict(zip(coding_names(), curves[row, column], strict=True))
        for (coding, curve), look in zip(
            rows.items(), ["k-", "o-", "s-", "^-", "v-", "x-"], strict=True
        ):
            axes.plot(x, curve, look, label=coding, markersize=3, linewidth=1.2)
        where = ", ".join(filter(None, [name_of(corpora[row]), columns[column]]))
        axes.set_xscale("log", base=2)
        axes.set(title=where, xlabel=labels[0], ylabel=labels[1])
        axes.label_outer()
        if labels[1] == "GMI":
            axes.set_yscale("log")
        print_table(f"{title}: {where}", x, rows, digits=4 if labels[1] == "GMI" else 1)
    figure.suptitle(title)
    save(figure, out, name)


def figures(corpora, pairs, out):
    domains = (
        (slice(len(LENGTHS)), LENGTHS, "excerpt length (samples)"),
        (slice(len(LENGTHS), None), WINDOWS, "STFT window (samples)"),
    )
    with warnings.catch_warnings(action="ignore"):  # the mean of lengths that no record reaches
        gmi = np.nanmean(sweep(dependence, "figure 1", corpora, pairs), axis=1)[:, None]
        mer = np.nanmean(sweep(separation, "figures 2 to 5", corpora, pairs, ALPHAS, MODES), axis=1)
    for (part, x, label), name in zip(domains, ("coding-1", "coding-1-stft"), strict=True):
        show(gmi[..., part], [""], corpora, x, "GMI of coded sources", (label, "GMI"), out, name)
    alphas = [f"α = {alpha}" for alpha in ALPHAS]
    for number, domain, mode in (
        (2, 0, "stereo"),
        (3, 0, "joint"),
        (4, 1, "joint"),
        (5, 1, "stereo"),
    ):
        part, x, label = domains[domain]
        curves, labels = mer[:, :, MODES.index(mode), :, part], (label, "mean MER (dB)")
        show(curves, alphas, corpora, x, f"MER in {mode} mode", labels, out, f"coding-{number}")


def table(corpora, pairs):
    mer = sweep(whole_record, "table", corpora, pairs, ALPHAS, MODES)
    labels = [f"α = {alpha}, {mode}" for alpha in ALPHAS for mode in MODES]
    summaries = {"Mean, all corpora": mer.mean(axis=(0, 1))}
    summaries |= {
        f"Median, {name_of(c)}": np.median(m, axis=0) for c, m in zip(corpora, mer, strict=True)
    }
    for title, values in summaries.items():
        rows = dict(zip(labels, values.reshape(len(labels), -1), strict=True))
        print_table(f"{title}: MER by kbps at 22.05 kHz", ["uncoded", *TABLE_KBPS[1:]], rows)


def beyond(corpus, pairs):
    settings = [(2, "mp3", "joint"), (2, "opus", "joint"), (2, "opus", "dual")]
    settings += [(4, "mp3", "dual"), (4, "opus", "joint"), (6, "mp3", "dual"), (6, "opus", "joint")]
    jobs = [(corpus, pair, *each) for each in settings for pair in pairs]
    mer = np.reshape(run_all(other_codings, jobs, "beyond"), (len(settings), len(pairs), -1))
    labels = [f"{n} channels, {codec}, {mode}" for n, codec, mode in settings]
    rows = dict(zip(labels, np.median(mer, axis=1), strict=True))
    print_table("EFICA's median worst-column MER by kbps for each channel", (8, 16, 32, 64), rows)


if __name__ == "__main__":
    parser = command_line(__doc__)
    parser.add_argument(
        "--audio", type=Path, nargs="+", help="folders of recordings, a row for each"
    )
    parser.add_argument("--pairs", type=int, default=30, help="pairs of sources from each folder")
    parser.add_argument("--only", choices=["figures", "table", "beyond"])
    asked = parser.parse_args()
    corpora = asked.audio or ["speech", "music"]
    if asked.quick:
        corpora, asked.pairs = corpora[:1], 1
    if asked.only in (None, "figures"):
        figures(corpora, range(asked.pairs), asked.out)
    if asked.only in (None, "table"):
        table(corpora, range(asked.pairs))
    # A folder may hold as few as two recordings, so six sources are always generated.
    if asked.only in (None, "beyond"):
        beyond("speech", range(asked.pairs))
