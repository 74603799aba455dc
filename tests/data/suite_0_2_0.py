"""The test file for which version 0.2.0 wrote baseline-format-1-0.2.0.json. Do not change it."""

from sklearn.decomposition import FastICA

from pytest_icafair import conformance, reference, time_frequency

test_variants = conformance(
    FastICA(),
    scenarios=["noise-mixed", "robust-float32", "contract-iterations", "mp3-joint-64kbps"],
    options={"fun": ["logcosh", "exp"], "algorithm": ["parallel", "deflation"]},
    promises=["unit-variance"],
)
test_parity = conformance(reference.fastica, scenarios="contract-repeatable", like=FastICA())
test_rooms = conformance(
    time_frequency(reference.auxiva, window=512),
    scenarios=["room-2-sources", "room-aligned", "mp3-asymmetric-64kbps"],
)
test_eeg = conformance(FastICA(tol=1e-3), scenarios=["eeg-19-channels", "eeg-removal"])
