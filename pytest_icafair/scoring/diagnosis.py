"""What the numbers of a shortfall point to, when they point anywhere."""

from collections.abc import Callable, Iterator

import numpy as np

from ..metrics.arrays import Array, nonzero, unit_rows
from ..metrics.matching import MISSING, match
from ..metrics.scores import sir
from ..mixtures.mixture import Mixture
from ..mixtures.sources import KINDS, kinds_of
from .answer import Answer
from .by_matrix import score_by_matrix
from .limits import out_of_reach, whitenings
from .score import Finding, Score, all_passed
from .thresholds import Fraction, Threshold

WIDE_GAP_DB = 6.0


def diagnose_matrix(
    answer: Answer, score: Score, mixture: Mixture, threshold: Threshold
) -> list[Finding]:
    """Findings on the part that ``score`` judged."""

    def passes(candidate: Answer) -> bool:
        return all_passed(score_by_matrix(candidate, mixture, threshold))

    findings = list(wrong_orientation(answer, score.part, passes))
    # What follows reads WA as the whole story, which it is not when sources count as noise.
    is_whole = mixture.n_asked == len(mixture.sources)
    if not findings and is_whole and score.unmixing is not None and score.outputs is not None:
        findings += _outputs(score.unmixing, score.outputs, mixture)
        findings += _source_kinds(score, mixture)
    if isinstance(threshold, Fraction) and (advice := out_of_reach(mixture, threshold.share)):
        findings.append(Finding("The threshold is out of reach", advice))
    return findings


def gain_matrix(unmixing: Array, mixture: Mixture) -> Array:
    """|WA| for sources of equal power, with rows of norm 1."""
    underlying = mixture.underlying
    return np.abs(unit_rows(unmixing @ (underlying.mixing * underlying.sources.std(axis=1))))


def wrong_orientation(
    answer: Answer, part: str, is_passing: Callable[[Answer], bool]
) -> Iterator[Finding]:
    """Whether a matrix would pass if it were transposed, inverted or given alone."""
    given = answer.parts.get(part)
    if given is None or part == "sources":
        return

    def passes(candidate: Array) -> bool:
        return is_passing(Answer.of_one_part(part, candidate))

    if part == "mixing" and passes(given):
        yield Finding(
            "The mixing would pass alone", "its columns are not in the order of the outputs"
        )
        return
    if given.shape[-1] != given.shape[-2] or not np.isfinite(given).all():
        return
    other = "mixing" if part == "unmixing" else "unmixing"
    inverse = np.linalg.pinv(given / (np.abs(given).max() or 1))
    if passes(given.swapaxes(-1, -2)):
        yield Finding(f"The {part} matrix is transposed", "its transpose would pass")
    elif passes(inverse):
        yield Finding(f"This is the {other} matrix, not the {part}", "its inverse would pass")
    elif passes(inverse.swapaxes(-1, -2)):
        yield Finding(
            f"This is the {other} matrix, transposed", "the transpose of its inverse would pass"
        )


def _outputs(unmixing: Array, outputs: Array, mixture: Mixture) -> Iterator[Finding]:
    if missing := int(np.sum(outputs == MISSING)):
        counts = f"there are {len(outputs)} sources but only {len(outputs) - missing} outputs"
        yield Finding("Outputs are missing", counts)
        return
    rows, gain = unmixing[outputs], gain_matrix(unmixing, mixture)[outputs]
    if dead := [int(output) for output in outputs[~gain.any(axis=1)]]:
        yield Finding(f"Output {dead[0]} is dead", "it carries no source")
        return
    covariance = mixture.underlying.covariance
    correlation = _correlation(rows, covariance)
    uncorrelated = correlation.max() < 0.05
    is_rotation = _correlation(rows, np.eye(len(covariance))).max() < 0.15
    first, second = np.unravel_index(correlation.argmax(), correlation.shape)
    source = gain[first].argmax()
    if min(gain[first, source], gain[second, source]) > 0.97 and first != second:
        pair = sorted(outputs[[first, second]])
        both = f"outputs {pair[0]} and {pair[1]} are {mixture.label(source)}"
        yield Finding("Two outputs carry one source", both)
    elif (np.abs(unit_rows(rows)).max(axis=1) > 0.9999).all():
        yield Finding("The outputs are the input channels", "nothing was unmixed")
    elif is_rotation and not uncorrelated and np.linalg.cond(covariance) > 2:
        yield Finding(
            "The whitening was left out",
            "the matrix is a rotation, but the channels are not white. Return W @ K for a "
            "whitening K",
        )
    elif uncorrelated and _has_transposed_rotation(unmixing, mixture):
        yield Finding(
            "The rotation is transposed", "for a whitening K, return V.T @ K in place of V @ K"
        )
    elif uncorrelated and _is_unrotated(rows, gain, mixture):
        yield Finding("The outputs are only whitened", "they are uncorrelated, but still mixed")


def _correlation(rows: Array, covariance: Array) -> Array:
    """The absolute correlation between outputs, with a diagonal of zeros."""
    product = rows @ covariance @ rows.T
    level = nonzero(np.sqrt(np.abs(np.diag(product))))
    return np.asarray(np.abs(product - np.diag(np.diag(product))) / np.outer(level, level))


def _has_transposed_rotation(unmixing: Array, mixture: Mixture) -> bool:
    """By magnitudes, because the signs in the separator's own whitening are not known."""
    mixing, (pca, zca) = mixture.underlying.mixing, whitenings(mixture.underlying.covariance)
    if unmixing.shape != mixing.shape[::-1] or len(unmixing) < 3:
        return False
    strongest = pca[-len(unmixing) :]
    for whitening in (strongest, strongest[::-1], *([zca] if zca.shape == unmixing.shape else [])):
        used = np.abs(unit_rows(unmixing @ np.linalg.pinv(whitening)))
        right = np.abs(unit_rows((whitening @ mixing).T))
        if np.abs(used.T[match(used.T @ right.T)] - right).max() < 0.1:
            return True
    return False


def _is_unrotated(rows: Array, gain: Array, mixture: Mixture) -> bool:
    no_source_stands_out = np.median(gain.max(axis=1)) < 0.9 and gain.max() < 0.98
    return bool(no_source_stands_out) or any(
        np.sort(sir(rows, np.linalg.pinv(whitening)))[-len(rows)] > 1e3
        for whitening in whitenings(mixture.underlying.covariance)
    )


def only_one_kind_failed(kind: str, other: str) -> Finding:
    return Finding(
        f"Only the {kind.replace('-g', '-G')} sources failed",
        f"if the method is not meant for them, declare sources=[{other!r}]",
    )


def _source_kinds(score: Score, mixture: Mixture) -> Iterator[Finding]:
    kinds = np.array([kinds_of(name)[0] for name in mixture.source_names])
    for kind, other in (KINDS[:2], KINDS[1::-1]):
        # By a wide gap: a near miss on one source says nothing of its kind.
        if set(kinds) == {kind, other} and set(kinds[score.short]) == {kind}:
            gap_db = score.achieved_db[kinds == other].min() - score.achieved_db.min()
            if gap_db > WIDE_GAP_DB:
                yield only_one_kind_failed(kind, other)
