"""The second paper's problems: audio that is coded before or after it is mixed."""

import numpy as np
from numpy.typing import ArrayLike

from .._validation import one_of
from .codecs import PEAK, check_coding, encoder_name, roundtrip
from .matrices import draw_mixing, source_levels
from .mixture import Mixture, Rng, seeded
from .plan import plan_sources
from .recordings import Audio
from .sources import SAMPLE_RATE, SourceChoice

CODED = ("mixture", "sources")
CODED_SIZE = (2, 2**15)
_OPUS_SAMPLE_RATE = 24000


def mp3_mixture(
    *,
    kbps: int | None = 64,
    mode: str = "joint",
    alpha: float = 0.5,
    level_db: float = 6,
    audio: Audio = None,
    coded: str = "mixture",
    codec: str = "mp3",
    sources: SourceChoice = "speech",
    n_sources: int | None = None,
    n_samples: int | None = None,
    sample_rate: int | None = None,
    mixing: str | ArrayLike = "symmetric",
    n_channels: int | None = None,
    condition: float | None = None,
    rng: Rng = None,
) -> Mixture:
    """Mix audio with [[1, α], [α, 1]] and pass it through a real encoder.

    ``coded="mixture"`` codes the channels together at ``kbps``; ``coded="sources"`` codes each
    source alone at ``kbps`` and then mixes. ``kbps=None`` leaves the same draw uncoded.
    ``audio`` is a folder of recordings to use instead of generated ``sources``. There are 2
    sources of 32,768 samples, at 22.05 kHz (24 for Opus), unless others are asked for.
    """
    generator, seed = seeded(rng)
    plan = plan_sources(
        sources, mixing, n_sources, n_channels, n_samples, usual=CODED_SIZE, audio=audio
    )
    sample_rate, mode = check_coded(codec, coded, plan.n_channels, sample_rate, kbps, mode)
    encoder = None if kbps is None else encoder_name(codec, mode)
    A = draw_mixing(mixing, plan.n_sources, plan.n_channels, condition, alpha, generator)
    signals = plan.draw(sample_rate, generator) * source_levels(plan.n_sources, level_db)[:, None]
    # An encoder's quality depends on the level, so whatever it is given peaks at 0.9.
    signals *= PEAK / np.abs(signals if coded == "sources" else A @ signals).max()
    if kbps is None:
        X = A @ signals
    elif coded == "sources":
        X = A @ roundtrip(signals, sample_rate, kbps * plan.n_sources, "dual", codec)
    else:
        X = roundtrip(A @ signals, sample_rate, kbps, mode, codec)

    how = f"{mode} " if coded == "mixture" else "each source as "
    coding = "uncoded" if kbps is None else f"{how}{codec} at {kbps:g} kbps"
    return Mixture(
        X,
        signals,
        A,
        None,
        description=f"{plan}, {coding}",
        seed=seed,
        source_names=plan.names,
        sample_rate=sample_rate,
        kbps=kbps and float(kbps),
        encoder=encoder,
    )


def check_coded(
    codec: str, coded: str, n_channels: int, sample_rate: int | None, kbps: int | None, mode: str
) -> tuple[int, str]:
    """The sample rate and the mode that will be used, once the settings are known to be legal."""
    if sample_rate is None:
        sample_rate = _OPUS_SAMPLE_RATE if codec == "opus" else SAMPLE_RATE
    if one_of("coded", coded, CODED) == "sources":
        n_channels, mode = 1, "joint"
    if kbps is not None:
        check_coding(codec, n_channels, sample_rate, kbps, mode)
    return sample_rate, mode
