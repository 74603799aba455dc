"""Run the suite on every recipe in the docs: `python -m tests.docs.survey [pytest options]`."""

import subprocess
import sys
import tempfile
from pathlib import Path

from .examples import recipe_modules

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        for library, name, _, module in recipe_modules():
            Path(folder, f"test_{library}_{name}.py").write_text(module, encoding="utf-8")
        command = [sys.executable, "-m", "pytest", folder, f"--rootdir={folder}", *sys.argv[1:]]
        sys.exit(subprocess.call(command))
