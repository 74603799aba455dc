"""Find the likely cause of a low score.

A cause is offered only if undoing it makes the answer pass. Any other finding only describes the
outputs.
"""

import itertools
from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from ..metrics.arrays import Array, adjoint, nonzero, unit_rows
from ..metrics.matching import MISSING, match, matched
from ..metrics.mer import pairwise_mer_db
from ..mixtures.mixture import Mixture
from ..mixtures.sources import KINDS, kinds_of
from .answer import Answer
from .by_matrix import score_by_matrix
from .limits import out_of_reach, whitenings
from .score import Finding, Score, all_passed
from .thresholds import Fraction, Threshold

_WIDE_GAP_DB = 6.0
# The signs of the separator's own whitening are not known, so each choice of them is tried.
_MOST_CHANNELS_FOR_SIGNS = 6
# A mixing that reaches this MER against the standardised true mixing has no other fault.
_CLOSE_MER_DB = 15.0

Passes = Callable[[Answer], bool]


def diagnose_matrix(
    answer: Answer, score: Score, mixture: Mixture, threshold: Threshold
) -> list[Finding]:
    """Findings on the part that ``score`` judged."""

    if score.may_be_luck:
        detail = (
            f"the best of {answer.n_outputs} outputs could meet the threshold by chance, so more "
            "was required. Return fewer outputs"
        )
        return [Finding("There are too many outputs to rule out luck", detail)]

    def passes(candidate: Answer) -> bool:
        return all_passed(score_by_matrix(candidate, mixture, threshold))

    causes = itertools.chain(
        wrong_orientation(answer, score.part, passes),
        _standardised_mixing(answer, mixture),
        _wrong_whitening(score, mixture, passes),
    )
    findings = [replace(each, is_undone=True) for each in itertools.islice(causes, 1)]
    # The findings below look only at WA, which leaves out any sources that count as noise.
    n_channels, n_sources = mixture.mixing.shape
    should_describe = not findings and mixture.n_asked == n_sources <= n_channels
    if should_describe and score.unmixing is not None and score.outputs is not None:
        findings += _describe_outputs(score.unmixing, score.outputs, mixture)
        findings += _kinds_that_failed(score, mixture)
    if isinstance(threshold, Fraction) and (advice := out_of_reach(mixture, threshold.share)):
        findings.append(Finding("The threshold is out of reach", advice))
    return findings


def gain_matrix(unmixing: Array, mixture: Mixture) -> Array:
    """|WA| for sources of equal power, with rows of norm 1."""
    underlying = mixture.underlying
    return np.abs(unit_rows(unmixing @ (underlying.mixing * underlying.sources.std(axis=1))))


def wrong_orientation(answer: Answer, part: str, is_passing: Passes) -> Iterator[Finding]:
    """Whether a matrix would pass if it were transposed, inverted or given alone."""
    given = answer.parts.get(part)
    if given is None or part == "sources":
        return

    def passes(candidate: Array) -> bool:
        return is_passing(Answer.of_one_part(part, candidate))

    if part == "mixing" and passes(given):
        detail = "its columns are not in the order of the outputs"
        yield Finding("The mixing would pass alone", detail)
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
        detail = "the transpose of its inverse would pass"
        yield Finding(f"This is the {other} matrix, transposed", detail)


def _standardised_mixing(answer: Answer, mixture: Mixture) -> Iterator[Finding]:
    given = answer.mixing
    if given is None or len(given) < 4:
        return
    if (np.abs(given.mean(axis=0)) > 1e-6 * np.abs(given).max(axis=0)).any():
        return
    centred_truth = mixture.mixing - mixture.mixing.mean(axis=0)
    as_given, as_centred = (_worst_mer_db(given, each) for each in (mixture.mixing, centred_truth))
    if as_given < _CLOSE_MER_DB < as_centred:
        yield Finding(
            "The mixing matrix is standardised",
            "each column has had its mean over the channels removed, and is otherwise right. "
            "Return the mixing as it was before",
        )


def _worst_mer_db(estimate: Array, truth: Array) -> float:
    pairwise = pairwise_mer_db(estimate, truth)
    return float(matched(pairwise, match(pairwise)).min())


def _wrong_whitening(score: Score, mixture: Mixture, passes: Passes) -> Iterator[Finding]:
    """Mistakes in combining a rotation V and a whitening K into the unmixing V @ K."""
    W, size = score.unmixing, len(mixture.mixing)
    if W is None or W.shape != (size, size) or mixture.awkward:
        return
    # With two channels, a wrong product passes by chance too often.
    if not 2 < size <= _MOST_CHANNELS_FOR_SIGNS:
        return
    mistakes: dict[Finding, Callable[[Array], Array]] = {
        Finding(
            "The whitening was left out",
            "the matrix would pass if it were multiplied by a whitening K. Return W @ K",
        ): lambda K: W @ K,
        Finding(
            "The rotation is transposed", "for a whitening K, return V.T @ K in place of V @ K"
        ): lambda K: _rotation_in(W, K).T @ K,
        Finding(
            "The whitening matrix is transposed",
            "for a rotation V, return V @ K.T in place of V @ K",
        ): lambda K: _rotation_in(W, K.T) @ K,
    }
    for finding, undo in mistakes.items():
        if any(passes(Answer(undo(K))) for K in _possible_whitenings(mixture.covariance)):
            yield finding


def _rotation_in(unmixing: Array, whitening: Array) -> Array:
    """The V of ``V @ whitening``. Its rows are scaled to norm 1, as a rotation's are."""
    return unit_rows(unmixing @ np.linalg.pinv(whitening))


def _possible_whitenings(covariance: Array) -> Iterator[Array]:
    pca, zca = whitenings(covariance)
    yield zca
    for ordered in (pca, pca[::-1]):
        for signs in itertools.product((1, -1), repeat=len(pca) - 1):
            yield ordered * np.array([1, *signs])[:, None]


def _describe_outputs(unmixing: Array, outputs: Array, mixture: Mixture) -> Iterator[Finding]:
    if missing := int(np.sum(outputs == MISSING)):
        counts = f"there are {len(outputs)} sources but only {len(outputs) - missing} outputs"
        yield Finding("Outputs are missing", counts)
        return
    rows, gain = unmixing[outputs], gain_matrix(unmixing, mixture)[outputs]
    if dead := [int(output) for output in outputs[~gain.any(axis=1)]]:
        yield Finding("A source is lost", f"output {dead[0]} is dead, and carries no source")
        return
    correlation = _correlation(rows, mixture.underlying.covariance)
    first, second = np.unravel_index(correlation.argmax(), correlation.shape)
    source = gain[first].argmax()
    no_source_stands_out = np.median(gain.max(axis=1)) < 0.9 and gain.max() < 0.98
    if min(gain[first, source], gain[second, source]) > 0.97 and first != second:
        pair = sorted(outputs[[first, second]])
        both = f"outputs {pair[0]} and {pair[1]} are {mixture.label(source)}"
        yield Finding("Two outputs carry one source", both)
    elif (np.abs(unit_rows(rows)).max(axis=1) > 0.9999).all():
        yield Finding("The outputs are the input channels", "nothing was unmixed")
    elif correlation.max() < 0.05 and (no_source_stands_out or _is_a_whitening(rows, mixture)):
        yield Finding("The outputs are only whitened", "they are uncorrelated, but still mixed")


def _correlation(rows: Array, covariance: Array) -> Array:
    """The absolute correlation between outputs, with a diagonal of zeros."""
    product = rows @ covariance @ adjoint(rows)
    level = nonzero(np.sqrt(np.abs(np.diag(product))))
    return np.asarray(np.abs(product - np.diag(np.diag(product))) / np.outer(level, level))


def _is_a_whitening(rows: Array, mixture: Mixture) -> bool:
    """Whether the rows are those of PCA or of ZCA, in any order."""
    return any(
        (np.abs(_rotation_in(rows, whitening)).max(axis=1) > 0.9995).all()
        for whitening in whitenings(mixture.underlying.covariance)
    )


def only_these_failed(kinds: list[str]) -> str:
    return f"Only the {' and '.join(kinds).replace('-g', '-G')} sources failed"


def _kinds_that_failed(score: Score, mixture: Mixture) -> Iterator[Finding]:
    kinds = np.array([kinds_of(name)[0] for name in mixture.source_names])
    for kind, other in (KINDS[:2], KINDS[1::-1]):
        # By a wide gap, because a near miss on one source says nothing of its kind.
        if set(kinds) == {kind, other} and set(kinds[score.short]) == {kind}:
            gap_db = score.achieved_db[kinds == other].min() - score.achieved_db.min()
            if gap_db > _WIDE_GAP_DB:
                yield Finding(only_these_failed([kind]))
