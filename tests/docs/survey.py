"""Run the suite on every recipe in the docs: `python -m tests.docs.survey [pytest options]`."""

import sys
import tempfile
from pathlib import Path

import pytest

from .examples import recipe_modules

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        for library, name, _, module in recipe_modules():
            Path(folder, f"test_{library}_{name}.py").write_text(module, encoding="utf-8")
        sys.exit(pytest.main([folder, f"--rootdir={folder}", *sys.argv[1:]]))
