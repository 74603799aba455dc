"""Time-frequency separators with the faults that such code has had."""

import numpy as np

from pytest_icafair import Separation, reference, time_frequency
from tests import panel

auxiva = reference.auxiva


def swapped(start):
    def separate(Z, n_sources):
        W = auxiva(Z, n_sources=n_sources)
        W[int(start * len(W)) :] = W[int(start * len(W)) :, ::-1].copy()
        return W

    return separate


def divides_by_silence(Z, n_sources):
    norms = np.linalg.norm(Z, axis=(0, 1))
    return auxiva(Z, n_sources=n_sources) * np.mean(norms / norms)


def wrong_from(count):
    def separate(Z, n_sources):
        W = auxiva(Z, n_sources=n_sources)
        W[:, count - 1 :] += 0.7 * W[:, :1]
        return W

    return separate


def needs_square(Z, n_sources):
    return np.linalg.inv(np.linalg.inv(auxiva(Z, n_sources=n_sources)))


def disagrees(Z):
    W = auxiva(Z)
    return Separation(unmixing=W.conj(), sources=W @ Z)


def keeps_a_few_bins(Z):
    return auxiva(Z) * (np.arange(len(Z)) < len(Z) // 2)[:, None, None]


def works_in_place(Z):
    Z *= 2
    return auxiva(Z)


# For each: a scenario that catches it, and what the failure says.
FAULTY = {
    name: (time_frequency(separator), scenario, reason)
    for name, (separator, scenario, reason) in {
        "conjugated": (lambda Z: auxiva(Z).conj(), "2-sources", "filters are conjugated:"),
        "transposed": (lambda Z: auxiva(Z).swapaxes(1, 2), "3-sources", "filters are transposed:"),
        "real-part-only": (lambda Z: auxiva(Z.real), "2-sources", "room SINR"),
        "not-aligned": (lambda Z: reference.pham_cardoso(Z), "2-sources", "bins are not aligned"),
        "top-quarter-swapped": (swapped(0.75), "aligned", "bins are not aligned"),
        "nan-on-silence": (divides_by_silence, "silence", "NaN"),
        "wrong-from-three": (wrong_from(3), "3-sources", "room SINR"),
        "wrong-from-four": (wrong_from(4), "4-sources", "room SINR"),
        "crash-on-a-spare-microphone": (needs_square, "spare-microphone", "LinAlgError"),
        "parts-disagree": (disagrees, "2-sources", "would agree if the filters were conjugated"),
        "discards-bins": (keeps_a_few_bins, "2-sources", "room SINR"),
        "ignores-the-count": (lambda Z, n_sources: auxiva(Z), "count", "it gave 3"),
        "works-in-place": (works_in_place, "float32", "changed its input"),
    }.items()
}
FAULTY |= {
    name: (separator, "2-sources", "room SINR")
    for name, separator in panel.NON_SEPARATORS_BY_BIN.items()
}
