"""The test files that the plugin writes for an unchanged library."""

import subprocess
import sys


def written_files(subject, cache):
    """``{entry point: path}``, less the entry points for which no passing file was written."""
    files = {}
    for number, target in enumerate(subject.entry_points):
        # Numbered, since some file systems cannot tell FastICA from fastica.
        folder = cache / "written" / f"{subject.label}-{number}-{target.partition(':')[2]}"
        file, log = folder / "test_it.py", folder / "writer.log"
        if not log.exists():
            print(f"Writing the file for {target}", flush=True)
            log.write_text(_write(target, file))
        if file.exists():
            files[target] = file
        else:
            print(f"LEFT OUT: the plugin wrote no passing file for {target}. See {log}")
    return files


def _write(target, file):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.unlink(missing_ok=True)
    file.with_name("pytest.ini").touch()  # or this project's settings would apply
    options = [f"--icafair={target}", f"--icafair-write={file.name}"]
    writer = subprocess.run(
        [sys.executable, "-m", "pytest", *options], cwd=file.parent, capture_output=True, text=True
    )
    if writer.returncode != 0 and file.exists():
        file.replace(file.with_name("failing.py"))
    return writer.stdout + writer.stderr
