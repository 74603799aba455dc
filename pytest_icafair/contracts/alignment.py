"""An output holds one source in every bin."""

from dataclasses import replace

from ..scoring.demand import Demand
from ..scoring.scorers import score_parts
from .trial import Missed, NotApplicable, Trial

# About an eighth of the bins in the wrong order. Methods that align well lose half of this.
_MOST_LOST_DB = 4.0


def aligns_its_bins(trial: Trial) -> None:
    """Unlike a threshold, this leaves no room for a method's other weaknesses to hide it in."""
    parts = trial.judge(trial.fit()).parts
    if not (parts.aligned and trial.mixture.is_room):
        raise NotApplicable("needs a room, and a separator that aligns its bins")
    score = trial.scores[0]
    own_order = score_parts(replace(parts, aligned=False), trial.mixture, Demand())[0]
    if (lost_db := (own_order.achieved_db - score.achieved_db).max()) > _MOST_LOST_DB:
        # Asked for nearly what its own order gives, the scorer says which bins are to blame.
        findings = score.findings(own_order.achieved_db.min() - 1) if score.findings else []
        raise Missed(" ".join([f"Its bins' order costs {lost_db:.1f} dB.", *findings]))
