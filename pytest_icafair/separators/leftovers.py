"""End our programs and remove their folders when a signal is about to end this process.

These signals end Python without running any ``finally`` block. They do not reach our programs,
because each program has a process group of its own.
"""

import os
import shutil
import signal
import sys
import threading
from contextlib import suppress
from pathlib import Path
from types import FrameType

_process_groups: set[int] = set()
_folders: set[Path] = set()

if sys.platform == "win32":
    _SIGNALS: tuple[signal.Signals, ...] = ()
else:
    _SIGNALS = (signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT)
    # A forked child, such as a worker of multiprocessing, must not clean up for its parent.
    os.register_at_fork(after_in_child=_process_groups.clear)
    os.register_at_fork(after_in_child=_folders.clear)


def add_process_group(group: int) -> None:
    _process_groups.add(group)
    _update_handlers()


def forget_process_group(group: int) -> None:
    _process_groups.discard(group)
    _update_handlers()


def add_folder(folder: Path) -> None:
    _folders.add(folder)
    _update_handlers()


def forget_folder(folder: Path) -> None:
    _folders.discard(folder)
    _update_handlers()


def kill_process_group(group: int) -> None:
    # The errors mean that no process is left in the group. macOS gives the second.
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(group, signal.SIGKILL)


def _update_handlers() -> None:
    """Handle the signals only while there is something to clean up."""
    if threading.current_thread() is not threading.main_thread():
        return  # Python lets only the main thread set a handler.
    handler = _clean_up_and_die if _process_groups or _folders else signal.SIG_DFL
    for number in _SIGNALS:
        # Leave alone a signal that the user handles, or ignores as nohup does.
        if signal.getsignal(number) in (signal.SIG_DFL, _clean_up_and_die):
            signal.signal(number, handler)


def _clean_up_and_die(number: int, frame: FrameType | None) -> None:
    # The programs go first, so that they write nothing more into the folders.
    for group in list(_process_groups):
        kill_process_group(group)
    for folder in list(_folders):
        shutil.rmtree(folder, ignore_errors=True)
    # Die of the same signal, so that its sender sees the usual exit status.
    signal.signal(number, signal.SIG_DFL)
    signal.raise_signal(number)
