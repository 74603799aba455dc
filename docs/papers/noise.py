"""Redraw the figures of Koldovský and Tichavský, on fair comparison in additive noise."""

import numpy as np
from common import command_line, panels, print_table, run_all, save
from scipy.optimize import linear_sum_assignment

from pytest_icafair import fair_mixing_matrix, metrics, noisy_mixture, reference

SHAPES = [0.1, 0.3, 0.5, 0.8, 1, 1.5, 1.9, 2, 2.1, 2.5, 4, 8, 10]
BLIND = {
    "FastICA": reference.fastica,
    "JADE": reference.jade,
    "EFICA": reference.efica,
    "Extended Infomax": reference.extended_infomax,
}
TWO_SOURCE_METHODS = ["inverse of A", "MMSE", "FastICA", "JADE"]
# The two that know A are lines, and the blind ones are points on top of them.
LOOKS = ["k--", "k-", "C0o", "C1x"]


def two_source_trial(A, sigma, trial):
    """Each method's unmixing, with unit rows that point as MMSE's do, and its bit error rate."""
    mixture = noisy_mixture(sources="bpsk", mixing=A, sigma=sigma, rng=trial)
    X, best = mixture.X, metrics.mmse_unmixing(A, sigma)
    unmixings, rates = [], []
    for W in (np.linalg.inv(A), best, reference.fastica(X, seed=trial), reference.jade(X)):
        rates.append(metrics.bit_error_rate(W @ X, mixture.sources).mean())
        rows = W / np.linalg.norm(W, axis=1, keepdims=True)
        rows = rows[linear_sum_assignment(np.abs(best @ rows.T), maximize=True)[1]]
        unmixings.append(rows * np.sign((rows * best).sum(axis=1, keepdims=True)))
    return unmixings, rates


def two_source_sweep(settings, trials, label):
    """Unmixings (settings, trials, methods, 2, 2) and error rates (settings, trials, methods)."""
    jobs = [(A, sigma, trial) for A, sigma in settings for trial in range(trials)]
    parts = map(np.array, zip(*run_all(two_source_trial, jobs, label), strict=True))
    return [part.reshape(len(settings), trials, *part.shape[1:]) for part in parts]


def bit_error_rates(trials, out):
    sigmas = np.linspace(0, 0.5, 11)
    settings = [([[1, 1], [0, 0.2]], sigma) for sigma in sigmas]
    rates = two_source_sweep(settings, trials, "figure 1")[1].mean(axis=1).T
    figure, ((axes,),) = panels(1, 1)
    for name, look, rate in zip(TWO_SOURCE_METHODS, LOOKS, rates, strict=True):
        axes.plot(sigmas, rate, look, label=name)
    axes.set(xlabel="σ", ylabel="bit error rate")
    save(figure, out, "noise-1")
    rows = dict(zip(TWO_SOURCE_METHODS, rates[:, 2::4], strict=True))
    print_table("Figure 1: bit error rate by σ", sigmas[2::4].round(1), rows, digits=4)


def unmixing_elements(trials, out):
    values = np.linspace(0, 1, 11)
    settings = [([[1, a], [0, 1]], 0.5) for a in values]
    W = np.median(two_source_sweep(settings, trials, "figure 2")[0], axis=1)
    figure, grid = panels(2, 2, sharex=True)
    for (row, column), axes in np.ndenumerate(grid):
        for method, (name, look) in enumerate(zip(TWO_SOURCE_METHODS, LOOKS, strict=True)):
            axes.plot(values, W[:, method, row, column], look, label=name)
        axes.set(xlabel="a" if row else "", ylabel=f"W[{row + 1}, {column + 1}], unit rows")
    save(figure, out, "noise-2")
    distances = {
        name: [np.linalg.norm(W[:, method] - W[:, known], axis=(1, 2)).mean() for known in (0, 1)]
        for method, name in list(enumerate(TWO_SOURCE_METHODS))[2:]
    }
    print_table("Figure 2: mean distance of W from", TWO_SOURCE_METHODS[:2], distances, digits=3)


def output_correlation(out):
    values, covariances = np.linspace(0.01, 1, 100), []
    for a in values:
        A = np.array([[a, a], [1, a]])
        covariances.append(metrics.mmse_unmixing(A, 0.3) @ A)  # equal to W(AAᵀ + σ²I)Wᵀ
    C = np.array(covariances)
    curves = {
        "covariance": C[:, 0, 1],
        "correlation": C[:, 0, 1] / np.sqrt(C[:, 0, 0] * C[:, 1, 1]),
    }
    figure, ((axes,),) = panels(1, 1)
    for name, curve in curves.items():
        axes.plot(values, curve, label=name)
    axes.set(xlabel="a", ylabel="between the two MMSE outputs")
    save(figure, out, "noise-3")
    print_table(
        "Figure 3", ["a = 1"], {name: curve[-1:] for name, curve in curves.items()}, digits=3
    )


def thirteen_source_trial(sigma, trial, methods=BLIND):
    """The bound, then each method's SINR, in dB: (1 + methods, sources)."""
    mixture = noisy_mixture(sources=SHAPES, mixing="recipe", sigma=sigma, rng=trial)
    scores = [metrics.sinr(BLIND[name](mixture.X), mixture.mixing, sigma) for name in methods]
    return 10 * np.log10([metrics.sinr_bound(mixture.mixing, sigma), *scores])


def thirteen_sources(trials, out):
    figure, (grid,) = panels(1, 3)
    for axes, sigma in zip(grid, (0.01, 0.1, 0.3), strict=True):
        jobs = [(sigma, trial) for trial in range(trials)]
        means = np.mean(run_all(thirteen_source_trial, jobs, f"figure 4, σ = {sigma}"), axis=0)
        rows = dict(zip(["MMSE bound", *BLIND], means, strict=True))
        for (name, row), look in zip(rows.items(), ["k-", "o-", "x-", "^-", "s-"], strict=True):
            axes.plot(row, look, label=name, markersize=4, linewidth=1)
        axes.set_xticks(range(len(SHAPES)), SHAPES, fontsize=8)
        axes.set(title=f"σ = {sigma}", xlabel="shape α of the source", ylabel="mean SINR (dB)")
        print_table(f"Figure 4: mean SINR in dB by shape, σ = {sigma}", SHAPES, rows)
    save(figure, out, "noise-4")


def unfair_rows(trials, out):
    rng, sigmas = np.random.default_rng(0), np.geomspace(0.003, 0.5, 9)

    def unit_rows():
        A = rng.standard_normal((13, 13))
        return A / np.linalg.norm(A, axis=1, keepdims=True)

    draws = {
        "unit rows of A": unit_rows,
        "the paper's recipe": lambda: noisy_mixture(13, 20, mixing="recipe", rng=rng).mixing,
        "fair_mixing_matrix": lambda: fair_mixing_matrix(13, rng=rng),
    }
    figure, ((example, spread),) = panels(1, 2)
    spreads = {}
    for name, draw in draws.items():
        matrices = [draw() for _ in range(trials)]
        bounds = 10 * np.log10([[metrics.sinr_bound(A, s) for s in sigmas] for A in matrices])
        spreads[name] = np.median(np.ptp(bounds, axis=2), axis=0)
        example.plot(
            range(1, 14), 10 * np.log10(metrics.sinr_bound(matrices[0], 0.1)), "o-", label=name
        )
        spread.semilogx(sigmas, spreads[name], "o-")
    example.set(xlabel="source", ylabel="bound (dB)", title="one draw, σ = 0.1")
    spread.set(xlabel="σ", ylabel="best less worst bound (dB)", title="median over draws")
    save(figure, out, "noise-unfair")
    print_table("The spread of 13 sources' bounds in dB, by σ", sigmas.round(3), spreads, digits=2)


if __name__ == "__main__":
    asked = command_line(__doc__).parse_args()
    for experiment in (bit_error_rates, unmixing_elements, thirteen_sources, unfair_rows):
        experiment(2 if asked.quick else 100, asked.out)
    output_correlation(asked.out)
