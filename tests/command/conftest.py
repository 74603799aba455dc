import sys
import tempfile

import pytest

from pytest_icafair import command
from pytest_icafair.separators import adapt

from .programs import KNOWN, TOY


@pytest.fixture
def here(user, monkeypatch):
    """The user's folder, with the toy program, its scenario and a temporary folder of its own."""
    user.write("toy.py", TOY)
    user.write("known.toml", KNOWN)
    user.temporary = user.path / "temporary files"
    user.temporary.mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(user.temporary))
    monkeypatch.setenv("TMPDIR", str(user.temporary))
    return user


@pytest.fixture(params=[False, True], ids=["each-fit", "persistent"])
def persistent(request):
    return request.param


@pytest.fixture
def separator_of(here):
    made = []

    def separator_of(template, **how):
        made.append(adapt(command(template, **how)))
        return made[-1]

    yield separator_of
    for separator in made:
        separator.close()


if sys.platform == "win32":  # these send signals and read ps
    collect_ignore = ["test_processes.py"]
