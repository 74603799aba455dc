"""Small named checks of what a separator owes its caller. A scenario runs one on each draw."""

from . import consistency, repeatable
from .trial import Contract

CONTRACTS = {
    "separates": Contract(lambda trial: trial.judge(trial.fit())),
    "fits-cleanly": Contract(consistency.fits_cleanly),
    "repeatable": Contract(repeatable.repeats_its_answer, frozenset({"seed"})),
}
