"""The first paper's problem: X = AS + N."""

from numpy.typing import ArrayLike

from .matrices import draw_mixing, source_levels
from .mixture import Mixture, Rng, seeded
from .noise import DEFAULT_SIGMA, add_noise, draw_noise_law, noise_level
from .plan import plan_sources
from .recordings import Audio
from .sources import AUDIO, SAMPLE_RATE, SourceChoice

DEFAULT_SOURCES, DEFAULT_SAMPLES = 4, 5000


def noisy_mixture(
    n_sources: int = DEFAULT_SOURCES,
    n_samples: int = DEFAULT_SAMPLES,
    *,
    sigma: float = DEFAULT_SIGMA,
    snr_db: float | None = None,
    noise: str | ArrayLike = "white",
    sources: SourceChoice = "super-gaussian",
    audio: Audio = None,
    mixing: str | ArrayLike = "fair",
    n_channels: int | None = None,
    condition: float | None = None,
    alpha: float = 0.5,
    level_db: float | None = None,
    rng: Rng = None,
) -> Mixture:
    """Mix unit-variance sources and add Gaussian noise.

    ``sources`` is a name, a generalised Gaussian shape, one of those for each source, or an
    array of (sources, samples); ``audio`` is a folder of recordings to use instead. ``mixing``
    is "fair", "recipe", "symmetric" or a matrix. ``noise`` is "white", "correlated", "source"
    or a covariance. Arrays and lists bring their own sizes.
    """
    generator, seed = seeded(rng)
    plan = plan_sources(
        sources,
        mixing,
        None if n_sources == DEFAULT_SOURCES else n_sources,
        n_channels,
        None if n_samples == DEFAULT_SAMPLES else n_samples,
        usual=(DEFAULT_SOURCES, DEFAULT_SAMPLES),
        audio=audio,
    )
    sigma = noise_level(sigma, snr_db)
    A = draw_mixing(mixing, plan.n_sources, plan.n_channels, condition, alpha, generator)
    if level_db is None:
        level_db = usual_level_db(plan.n_sources, mixing)
    A *= source_levels(plan.n_sources, level_db)
    law = draw_noise_law(noise, sigma, A, generator)
    signals = plan.draw(SAMPLE_RATE, generator)
    X = A @ signals
    add_noise(X, law, generator)

    noise_text = f"σ = {sigma:.3g}" if isinstance(noise, str) else "a noise covariance"
    return Mixture(
        X,
        signals,
        A,
        law,
        description=f"{plan}, {noise_text}",
        seed=seed,
        source_names=plan.names,
        sample_rate=SAMPLE_RATE if audio is not None or AUDIO.keys() & plan.names else None,
    )


def usual_level_db(n_sources: int, mixing: object) -> float:
    """Under a fair 2 × 2 matrix, PCA and a fixed turn separate equally loud sources with no ICA."""
    return 6.0 if n_sources == 2 and isinstance(mixing, str) else 0.0
