"""Each benchmark times our work against a peer's, and the run ends with their ratios."""

import timeit

import pytest

TIMES = pytest.StashKey[dict]()


@pytest.fixture
def race(request, benchmark):
    def race(label, ours, peer, rounds=15, calls=1):
        peer_seconds = []

        # Turn and turn about, because a machine's speed drifts within seconds.
        def time_the_peer():
            peer_seconds.append(timeit.timeit(peer, number=calls))

        benchmark.pedantic(
            timeit.Timer(ours).timeit,
            setup=lambda: (time_the_peer() or (calls,), {}),
            rounds=rounds,
        )
        times = {"ours": benchmark.stats.stats.min / calls, "peer": min(peer_seconds) / calls}
        benchmark.extra_info.update(times)
        request.config.stash.setdefault(TIMES, {})[label] = times

    return race


@pytest.fixture
def show(capsys):
    """Print a figure that is not a time."""

    def show(text):
        with capsys.disabled():
            print(f"\n{text}")

    return show


@pytest.hookimpl(trylast=True)
def pytest_terminal_summary(terminalreporter, config):
    terminalreporter.section("ours against the peer, fastest rounds")
    for label, times in config.stash.get(TIMES, {}).items():
        ours, peer = 1000 * times["ours"], 1000 * times["peer"]
        ratio = f"{peer / ours:.2f}× faster" if ours < peer else f"{ours / peer:.2f}× the time"
        terminalreporter.line(f"{label:62} {ours:9.2f} ms {peer:9.2f} ms  {ratio}")
