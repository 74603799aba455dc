"""Whether a library's answers have changed, found out without the plugin."""

import itertools
import pickle
import pkgutil
import warnings
from pathlib import Path

import numpy as np

from .probe_problems import PROBLEMS, whitened
from .probe_tables import TABLES

TOLERANCE = 1e-7  # of an array's largest entry


def check(entry_points, path):
    """The first call stores the answers, and a later one fails at the first that differs."""
    path = Path(path)
    now = itertools.chain.from_iterable(map(answers, entry_points))
    if not path.exists():
        path.write_bytes(pickle.dumps(list(now)))
        return
    for (call, answer), (_, before) in zip(now, pickle.loads(path.read_bytes()), strict=True):
        assert is_same(answer, before), f"Another answer from {call}"


def answers(target):
    table, entry_point = TABLES[target], pkgutil.resolve_name(target)
    for number, problem in enumerate(PROBLEMS[table.input]):
        # The single options are tried on the first problem only, to save time.
        for options in table.calls(with_options=number == 0):
            X = whitened(problem) if options.get("whiten") is False else problem
            X = X.T if table.transposed else X
            yield f"{target}, problem {number}, {options}", _answer(entry_point, X, options)


def _answer(entry_point, X, options):
    # Copies, since a library may work in place.
    X, options, seen = X.copy(), pickle.loads(pickle.dumps(options)), []
    if "callback" in options:
        options["callback"] = lambda Y: seen.append(Y.copy())
    np.random.seed(0)  # noqa: NPY002 (ILRMA takes no seed)
    try:
        with warnings.catch_warnings(action="ignore"):
            if isinstance(entry_point, type):
                return _fitted(entry_point(**options), X)
            return [entry_point(X, **options), seen]
    except Exception as error:  # the unchanged library refuses some combinations
        return type(error).__name__


def _fitted(estimator, X):
    sources = estimator.fit_transform(X.copy())
    public = [name for name in sorted(vars(estimator)) if name[-1] == "_" and name[0] != "_"]
    stored = [(name, getattr(estimator, name)) for name in public]
    return [sources, stored, estimator.transform(X), estimator.inverse_transform(sources)]


def is_same(now, before):
    if isinstance(before, list | tuple):
        is_alike = type(now) is type(before) and len(now) == len(before)
        return is_alike and all(map(is_same, now, before))
    if before is None or isinstance(before, str):
        return type(now) is type(before) and now == before
    now, before = np.asarray(now), np.asarray(before)
    if (now.shape, now.dtype.kind) != (before.shape, before.dtype.kind):
        return False
    size = np.abs(before[np.isfinite(before)]).max(initial=0)
    return np.allclose(now, before, rtol=0, atol=TOLERANCE * size, equal_nan=True)
