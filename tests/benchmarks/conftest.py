"""Each benchmark runs twice, as "ours" and as "peer", and the run ends with their ratios."""

import pytest

TIMES = pytest.StashKey[dict]()


@pytest.fixture(params=["ours", "peer"])
def race(request, benchmark):
    def race(label, ours, peer, rounds=None):
        benchmark.group = label
        work = ours if request.param == "ours" else peer
        if rounds:
            benchmark.pedantic(work, rounds=rounds, warmup_rounds=1)
        else:
            benchmark(work)
        if benchmark.stats:
            times = request.config.stash.setdefault(TIMES, {}).setdefault(label, {})
            times[request.param] = benchmark.stats.stats.min

    return race


@pytest.fixture
def show(request, capsys):
    """Print a figure that is not a time."""

    def show(text):
        with capsys.disabled():
            print(f"\n{text}")

    return show


def pytest_terminal_summary(terminalreporter, config):
    terminalreporter.section("ours against the peer, fastest rounds")
    for label, times in config.stash.get(TIMES, {}).items():
        if len(times) == 2:
            ours, peer = 1000 * times["ours"], 1000 * times["peer"]
            ratio = f"{peer / ours:.2f}× faster" if ours < peer else f"{ours / peer:.2f}× the time"
            terminalreporter.line(f"{label:58} {ours:10.2f} ms {peer:10.2f} ms  {ratio}")
