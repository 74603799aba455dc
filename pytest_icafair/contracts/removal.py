"""Dropping a target's output takes that source out of the channels, and leaves the rest."""

from typing import NamedTuple

import numpy as np

from ..metrics.arrays import Array, decibels
from ..mixtures.mixture import Mixture
from .reconstruction import outputs_and_inverses, without_output_for
from .trial import Missed, Trial

# `python -m tests.calibration.eeg` holds these against sound methods.
MOST_LEFT_DB, MOST_HARM_DB = -10.0, -6.0


class Removal(NamedTuple):
    # What remains of the source, over its power in the channels before.
    left_db: float
    # Every other error, over the power of all that should have stayed.
    harm_db: float


def removes_each_target(trial: Trial) -> None:
    mixture, fit = trial.mixture, trial.fit()
    outputs, inverses = outputs_and_inverses(fit, trial.X)
    trial.judge_or_miss(fit)
    for way, inverse in inverses.items():
        for source, signal in enumerate(mixture.sources):
            cleaned = inverse(without_output_for(outputs, signal))
            left_db, harm_db = measure_removal(cleaned, mixture, source)
            if not (left_db <= MOST_LEFT_DB and harm_db <= MOST_HARM_DB):
                raise Missed(
                    f"With the output for {mixture.label(source)} set to zero, {way} leaves "
                    f"{left_db:.1f} dB of it (at most {MOST_LEFT_DB:g} dB may stay), and harms "
                    f"the rest by {harm_db:.1f} dB (at most {MOST_HARM_DB:g} dB is allowed).",
                    cause=f"With one output set to zero, {way} does not lose that source.",
                )


def measure_removal(cleaned: Array, mixture: Mixture, source: int) -> Removal:
    """How near ``cleaned`` is to the channels as they would be without one source."""
    signal = mixture.sources[source] - mixture.sources[source].mean()
    image = np.outer(mixture.mixing[:, source], signal)
    rest = mixture.observed - image
    error = cleaned - rest
    left = np.outer(error @ signal / (signal @ signal), signal)
    return Removal(
        float(decibels(np.mean(left**2) / np.mean(image**2))),
        float(decibels(np.mean((error - left) ** 2) / rest.var(axis=1).mean())),
    )
