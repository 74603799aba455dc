"""The libraries that are mutated, how they are called, and where their own tests are."""

from dataclasses import dataclass, field
from importlib import metadata
from pathlib import Path


@dataclass(frozen=True)
class Subject:
    name: str
    distribution: str
    files: tuple[str, ...]
    entry_points: tuple[str, ...]
    tests: str  # a file that is installed, or a pattern of files in the sdist
    tests_in_sdist: bool = True
    sdist_version: str | None = None  # if not the installed one
    conftest: str | None = None  # stands in for one that the sdist lacks
    preload: tuple[str, ...] = ()  # slow imports that load none of the files
    sole_callers: dict[str, str] = field(default_factory=dict)  # a file's only entry point

    @property
    def version(self):
        return metadata.version(self.distribution)

    @property
    def label(self):
        return f"{self.name}-{self.version}"

    @property
    def installed(self):
        return Path(metadata.distribution(self.distribution).locate_file(""))

    def sources(self):
        return {path: (self.installed / path).read_bytes() for path in self.files}


SUBJECTS = [
    Subject(
        name="sklearn",
        distribution="scikit-learn",
        files=("sklearn/decomposition/_fastica.py",),
        entry_points=("sklearn.decomposition:FastICA", "sklearn.decomposition:fastica"),
        tests="sklearn/decomposition/tests/test_fastica.py",
        tests_in_sdist=False,
        preload=("sklearn.datasets", "sklearn.linear_model", "sklearn.utils._testing"),
    ),
    Subject(
        name="picard",
        distribution="python-picard",
        files=(
            "picard/solver.py",
            "picard/_core_picard.py",
            "picard/_tools.py",
            "picard/dropin_sklearn.py",
        ),
        entry_points=("picard:Picard", "picard:picard"),
        tests="picard/tests/test_*.py",
        preload=("sklearn.decomposition", "sklearn.utils._testing"),
        sole_callers={"picard/dropin_sklearn.py": "picard:Picard"},
    ),
    Subject(
        name="pyroomacoustics",
        distribution="pyroomacoustics",
        files=("pyroomacoustics/bss/auxiva.py", "pyroomacoustics/bss/ilrma.py"),
        entry_points=("pyroomacoustics.bss:auxiva", "pyroomacoustics.bss:ilrma"),
        # In 0.11.1 these read recordings that the sdist leaves out, so none of them passes.
        # The folder's other file tests only TRINICON.
        tests="tests/bss/test_bss.py",
        sole_callers={
            "pyroomacoustics/bss/auxiva.py": "pyroomacoustics.bss:auxiva",
            "pyroomacoustics/bss/ilrma.py": "pyroomacoustics.bss:ilrma",
        },
    ),
    Subject(
        name="mne",
        distribution="mne",
        files=("mne/preprocessing/infomax_.py",),
        entry_points=("mne.preprocessing:infomax",),
        tests="mne/preprocessing/tests/test_infomax.py",
        sdist_version="1.6.1",  # neither the wheel nor the sdist of 1.13 has tests
        preload=("mne.utils.numerics", "sklearn.decomposition"),
    ),
    Subject(
        name="otica",
        distribution="otica",
        files=("otica/model/_base.py", "otica/model/_lbfgs.py", "otica/utils/_wasserstein.py"),
        entry_points=("otica:OTICA",),
        tests="tests/test_*.py",
        preload=("sklearn.decomposition",),
    ),
    Subject(
        name="pyriemann",
        distribution="pyriemann",
        files=("pyriemann/geometry/ajd.py",),
        entry_points=("pyriemann.geometry.ajd:ajd",),
        tests="tests/test_geometry_ajd.py",
        conftest="pyriemann_conftest.py",
        preload=("array_api_compat.numpy", "sklearn.cluster", "sklearn.manifold", "sklearn.svm"),
    ),
]
