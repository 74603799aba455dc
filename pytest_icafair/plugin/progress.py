"""Print progress during a test that takes long."""

import time

import pytest

QUIET_SECONDS = 10.0


class Progress:
    """Called after each fit, with the number of fits so far."""

    def __init__(self, config: pytest.Config, name: str) -> None:
        self._plugins, self._name = config.pluginmanager, name
        self._start = self._last = time.monotonic()

    def __call__(self, fits: int) -> None:
        if (now := time.monotonic()) - self._last < QUIET_SECONDS:
            return
        self._last = now
        # An xdist worker has no terminal.
        terminal, capture = map(self._plugins.get_plugin, ("terminalreporter", "capturemanager"))
        if terminal and capture:
            # What capsys.disabled() calls. A test made by --icafair has no fixtures.
            with capture.global_and_fixture_disabled():
                terminal.write(
                    f"\n{self._name}: {fits} fits in {now - self._start:.0f} s ", flush=True
                )
