from functools import partial
from pyroomacoustics.bss import auxiva, ilrma
from pytest_icafair import conformance, reference, time_frequency
wrap, ROOMS = partial(time_frequency, axes="frames, bins, channels"), ["room-2-sources", "room-silence", "room-small-units"]
iva, nmf = wrap(lambda Z, n_sources, **options: auxiva(Z, n_src=n_sources, **options)), wrap(lambda Z, **options: ilrma(Z, **options))
def last_seen(Z, method):
    seen = []
    method(Z, n_iter=11, callback=lambda Y: seen.append(Y.copy()))
    return seen[1]
test_auxiva = conformance(iva, scenarios=ROOMS, like=reference.auxiva, promises=["projected-back"], fast=True)
test_options = conformance(iva, scenarios=["room-2-sources", "room-spare-microphone"], fast=True,
                           options={"model": ["laplace", "gauss"], "return_filters": [True], "proj_back": [True, False]})
test_ilrma = conformance(nmf, scenarios=[*ROOMS, "mp3-asymmetric-64kbps"], options={"return_filters": [True, False]}, promises=["projected-back"])
test_callback = conformance(wrap(last_seen), options={"method": [auxiva, ilrma]}, scenarios="promise-projected-back-room")
