"""The recipes of docs/commands.md, as files that can be run."""

import functools
import re
import shutil
import subprocess

import pytest

from tests.conftest import ROOT
from tests.docs.examples import blocks

PAGE = ROOT / "docs" / "commands.md"
JOB = "{input} {output} {n_sources} {seed}"
# Each block names its file in a first line of comment.
FILES = {code.split()[1]: code for kind in ("r", "octave", "cpp") for code in blocks(PAGE, kind)}
# For each, a command that succeeds only where it is installed.
_PROBES = {
    "fastICA": ["Rscript", "-e", "library(fastICA)"],
    "ica": ["Rscript", "-e", "library(ica)"],
    "Octave": ["octave-cli", "--version"],
    "IT++": ["g++", "-E", "-include", "itpp/itexports.h", "-x", "c++", "-"],
}


@functools.cache
def _is_installed(library):
    words = _PROBES[library]
    found = shutil.which(words[0])
    return found and subprocess.run(words, input=b"", capture_output=True).returncode == 0


def install(library, folder):
    """Do in ``folder`` what the page says to do for this library."""
    if not _is_installed(library):
        pytest.skip(f"needs {library}")
    files, text = dict(FILES), PAGE.read_text("utf-8")
    if library == "ica":
        fit, unmixing = re.search(r"fit with `(.*?)` and write `(.*?)`", text).groups()
        code = re.sub(r"fastICA::.*", fit, files["separate.R"])
        files["separate.R"] = code.replace("t(fit$K %*% fit$W)", unmixing)
    for name, code in files.items():
        (folder / name).write_text(code, "utf-8")
    if library == "IT++":
        subprocess.run(re.search(r"`(g\+\+ .*?)`", text)[1].split(), cwd=folder, check=True)
