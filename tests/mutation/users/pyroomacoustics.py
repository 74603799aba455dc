from pyroomacoustics.bss import auxiva, ilrma
from pytest_icafair import conformance, reference, time_frequency
AXES, ROOMS = "frames, bins, channels", ["room-2-sources", "room-silence", "room-small-units", "room-repeatable"]
@lambda f: time_frequency(f, axes=AXES)
def iva(Z, n_sources, **options):
    return auxiva(Z, n_src=n_sources, **options)
@lambda f: time_frequency(f, axes=AXES)
def nmf(Z, **options):
    return ilrma(Z, **options)
test_auxiva = conformance(iva, scenarios=ROOMS, like=reference.auxiva, promises=["projected-back"], fast=True)
test_options = conformance(iva, scenarios=["room-2-sources", "room-spare-microphone"], fast=True,
                           options=[{"model": ["laplace", "gauss"], "return_filters": [True], "proj_back": [True, False]}])
test_ilrma = conformance(nmf, scenarios=ROOMS, options={"return_filters": [True, False]}, promises=["projected-back"], fast=True)
