"""Compare a verdict's scores with stored ones, pair by pair on the same draws."""

import numpy as np

from .baseline_file import TRIALS, Entries, Entry
from .verdict import Verdict

SMALLEST_LOSS_DB = 0.1
SUITE_FALSE_ALARM = 1e-3
_FINGERPRINT_TOLERANCE = 1e-3
_UPDATE = "Store new scores with --icafair-update."


def compare_with_baseline(verdict: Verdict, entries: Entries) -> str | None:
    """Note the change in a passed verdict, and return why it must fail, if it must."""
    entry = entries.get(verdict.separator or "", {}).get(verdict.scenario)
    if entry is None:
        return f"The baseline has no entry for {verdict.separator} on {verdict.scenario}. {_UPDATE}"
    if mismatch := _mismatch(verdict, entry):
        return (
            f"The baseline's draws no longer match, so nothing was compared: {mismatch}. {_UPDATE}"
        )
    changes = np.subtract(verdict.scores_db[:TRIALS], entry["scores_db"])
    verdict.baseline_change_db = change = round(float(np.median(changes)), 3)
    # The suite's false-alarm rate is shared among all the entries that could be compared.
    level = SUITE_FALSE_ALARM / sum(map(len, entries.values()))
    verdict.improved = signed_rank_p_value(changes - SMALLEST_LOSS_DB) <= level
    if (p_value := signed_rank_p_value(-changes - SMALLEST_LOSS_DB)) > level:
        return None
    return (
        f"{verdict.scenario} got worse than its baseline: {verdict.metric} fell by a median of "
        f"{-change:.2f} dB, and was lower on {np.sum(changes < 0)} of {TRIALS} paired draws "
        f"(p = {p_value:.1g}). If that is intended, run with --icafair-update."
    )


def signed_rank_p_value(values: np.typing.NDArray[np.float64]) -> float:
    """Wilcoxon's exact one-sided test that the values lie above zero."""
    if not np.any(values > 0):
        return 1.0
    from scipy.stats import wilcoxon  # slow to import, and unchanged code never gets here

    # Distinct ranks keep the test exact. Ties go against significance, and zeros count as below.
    order = np.lexsort((values <= 0, np.abs(values)))
    ranks = np.arange(1, len(values) + 1) * np.where(values[order] > 0, 1, -1)
    return float(wilcoxon(ranks, alternative="greater", method="exact").pvalue)


def _mismatch(verdict: Verdict, entry: Entry) -> str | None:
    for what, stored, now in (
        ("seed", entry["seed"], verdict.seed),
        ("scenario", entry["parameters"], verdict.parameters),
        ("metric", entry["metric"], verdict.metric),
        ("encoder", entry["encoder"], verdict.encoder),
    ):
        if stored != now:
            return f"the {what} was {stored} and is now {now}"
    drift = np.subtract(verdict.fingerprints[:TRIALS], entry["fingerprints"])
    if np.abs(drift).max() > _FINGERPRINT_TOLERANCE:
        return "the same seed now draws other data (other recordings, or another random stream)"
    return None
