"""Find a library's own tests, and fetch them if they are not installed."""

import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

from .children import Command


def own_tests(subject, cache):
    if not subject.tests_in_sdist:
        return Command((str(subject.installed / subject.tests), f"--rootdir={subject.installed}"))
    # Copied out, since where they lie they would import the sdist's copy of the library.
    paths = sorted(_sdist(subject, cache).glob(subject.tests))
    files = {path.name: path.read_text() for path in paths}
    if subject.conftest:
        files["conftest.py"] = Path(__file__).with_name(subject.conftest).read_text()
    return Command(files=files)


def _sdist(subject, cache):
    version = subject.sdist_version or subject.version
    root = cache / f"{subject.name}-{version}-sdist"
    if not root.exists():
        with tempfile.TemporaryDirectory(dir=cache) as folder:
            pip = [sys.executable, "-m", "pip", "download", "-q", "--no-deps", "-d", folder]
            wanted = f"{subject.distribution}=={version}"
            subprocess.run([*pip, "--no-binary", subject.distribution, wanted], check=True)
            with tarfile.open(next(Path(folder).glob("*.tar.gz"))) as archive:
                archive.extractall(folder, filter="data")
            next(path for path in Path(folder).iterdir() if path.is_dir()).rename(root)
    return root
