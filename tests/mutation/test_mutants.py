"""A quick test of the mutator. The benchmark itself is `python -m tests.mutation`."""

import importlib
import sys

from .children import MutantImporter
from .mutants import mutants, sample

SOURCE = '''
def f(x, verbose):
    """Takes 1 + 1."""
    if verbose:
        print(x + 1)
    if x < 0.5:
        raise ValueError("σ is %d" % (x + 1))
    return "σ", -np.conj(x).T @ x
'''.encode()


def test_code_is_mutated_and_text_is_not():
    found = list(mutants("m.py", SOURCE))
    assert [(mutant.line, mutant.mutated) for mutant in found] == [
        (6, "(x >= 0.5)"),
        (6, "(1.0)"),
        (7, "pass"),
        (8, "pass"),
        (8, "(-np.conj(x).T * x)"),
        (8, "(np.conj(x).T)"),
        (8, "(np.conj(x))"),
        (8, "(x)"),
    ]
    assert found[-1].apply(SOURCE) == SOURCE.replace(b"np.conj(x)", b"(x)")


def test_the_seed_alone_decides_the_sample():
    sources = {"m.py": SOURCE}
    assert sample(sources, 3, seed=0) == sample(sources, 5, seed=0)[:3]
    assert sample(sources, 3, seed=0) != sample(sources, 3, seed=1)


def test_a_mutant_is_imported_and_nothing_is_written(tmp_path, monkeypatch):
    path = tmp_path / "to_mutate.py"
    path.write_text("x = 1\n")
    [mutant] = mutants(path.name, path.read_bytes())
    monkeypatch.setattr(sys, "meta_path", [MutantImporter(mutant, tmp_path), *sys.meta_path])
    importlib.import_module("to_mutate")
    assert sys.modules.pop("to_mutate").x == 2
    assert list(tmp_path.iterdir()) == [path]
    assert path.read_text() == "x = 1\n"
