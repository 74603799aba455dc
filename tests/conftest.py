import json
import os
import shlex
from pathlib import Path

import pytest
import soundfile
from hypothesis import settings

from pytest_icafair import mp3_mixture

ROOT = Path(__file__).parents[1]

settings.register_profile("seeded", derandomize=True, max_examples=40, deadline=None, database=None)
settings.load_profile("seeded")


class User:
    """Runs pytest in an empty folder, as a user would."""

    def __init__(self, pytester):
        self.pytester, self.path = pytester, pytester.path

    def write(self, name, text):
        (self.path / name).parent.mkdir(exist_ok=True, parents=True)
        (self.path / name).write_text(text, encoding="utf-8")

    def run(self, *arguments, subprocess=False):
        runner = self.pytester.runpytest_subprocess if subprocess else self.pytester.runpytest
        result = runner("-p", "no:randomly", *arguments)
        result.text = f"{result.stdout.str()}\n{result.stderr.str()}"
        return result

    def results(self, *arguments, **how):
        """The run, and its JSON report's results."""
        result = self.run(*arguments, "--icafair-report=report.json", **how)
        return result, json.loads((self.path / "report.json").read_text())["results"]

    def rerun(self, result):
        """Run the first command that a failure gave."""
        line = next(line for line in result.outlines if "Rerun: pytest " in line)
        return self.run(*shlex.split(line.partition("Rerun: pytest ")[2]))


def pytest_pycollect_makemodule():
    """pytester unloads what a run imports, and compiled modules cannot be loaded twice."""
    # Not at the top: the README's first command loads this file without the test extra.
    import tests.preload  # noqa: F401


@pytest.fixture
def user(pytester, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT), prepend=os.pathsep)
    monkeypatch.setenv("COLUMNS", "200")
    # pytest-benchmark would take it to mean that the run inside uses xdist too.
    monkeypatch.delenv("PYTEST_XDIST_WORKER", raising=False)
    return User(pytester)


@pytest.fixture
def recordings(tmp_path):
    """A folder of four independent, speech-like recordings."""
    folder = tmp_path / "my recordings"
    folder.mkdir()
    for index in range(4):
        voice = mp3_mixture(kbps=None, n_samples=60_000, rng=index).sources[0]
        soundfile.write(folder / f"voice{index}.wav", voice * 0.5, 22050)
    return folder
