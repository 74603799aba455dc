"""The libraries that are mutated, and where their own tests are."""

import subprocess
import sys
import tarfile
import tempfile
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path


@dataclass(frozen=True)
class Subject:
    name: str  # also that of its user's file
    distribution: str
    files: tuple[str, ...]
    count: int
    tests: str
    tests_in_sdist: bool = False
    preload: tuple[str, ...] = ()  # slow imports that load none of the files
    probe: str | None = None  # a test that fails when the output changes at all

    @property
    def version(self):
        return metadata.version(self.distribution)

    @property
    def installed(self):
        return Path(metadata.distribution(self.distribution).locate_file(""))

    def sources(self):
        return {path: (self.installed / path).read_bytes() for path in self.files}

    def tests_root(self, cache):
        """The folder that ``tests`` is relative to, fetched if need be."""
        if not self.tests_in_sdist:
            return self.installed
        root = cache / f"{self.name}-{self.version}-sdist"
        if not root.exists():
            with tempfile.TemporaryDirectory(dir=cache) as folder:
                pip = [sys.executable, "-m", "pip", "download", "-q", "--no-deps", "-d", folder]
                wanted = f"{self.distribution}=={self.version}"
                subprocess.run([*pip, "--no-binary", self.distribution, wanted], check=True)
                with tarfile.open(next(Path(folder).glob("*.tar.gz"))) as archive:
                    archive.extractall(folder, filter="data")
                next(path for path in Path(folder).iterdir() if path.is_dir()).rename(root)
        return root


SUBJECTS = [
    Subject(
        name="sklearn",
        distribution="scikit-learn",
        files=("sklearn/decomposition/_fastica.py",),
        count=120,
        tests="sklearn/decomposition/tests/test_fastica.py",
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
        count=100,
        tests="picard/tests",
        tests_in_sdist=True,
        preload=("sklearn.decomposition", "sklearn.utils._testing"),
    ),
    Subject(
        name="pyroomacoustics",
        distribution="pyroomacoustics",
        files=("pyroomacoustics/bss/auxiva.py", "pyroomacoustics/bss/ilrma.py"),
        count=60,
        # In 0.11.1 these read recordings that the sdist leaves out, so none of them passes.
        # The folder's other file tests only TRINICON.
        tests="tests/bss/test_bss.py",
        tests_in_sdist=True,
        probe="probe_pyroomacoustics.py",
    ),
]
