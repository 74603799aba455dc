"""An output holds one source in every bin."""

from dataclasses import replace

from .trial import Missed, NotApplicable, Trial

# About an eighth of the bins in the wrong order. Methods that align well lose half of this.
_MOST_LOST_DB = 4.0


def aligns_its_bins(trial: Trial) -> None:
    """Compare the score with what each bin's own best order would give."""
    answer = trial.judge(trial.fit()).answer
    if not answer.aligned:
        raise NotApplicable("needs a separator that aligns its bins")
    score = trial.scores[0]
    reordered = replace(answer, aligned=False)
    best_db = trial.domain.score(reordered, trial.mixture, trial.threshold)[0].achieved_db
    lost_db = (best_db - score.achieved_db).max()
    if lost_db > _MOST_LOST_DB:
        # Against a level just under the best, the findings say which bins are to blame.
        findings = score.findings(best_db.min() - 1)
        texts = [str(replace(finding, declaration="")) for finding in findings]
        sentences = [f"Its bins' order costs {lost_db:.1f} dB.", *texts]
        raise Missed(" ".join(sentences), cause="The bins are not aligned")
