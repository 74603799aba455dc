from pyroomacoustics.bss import auxiva, ilrma

from pytest_icafair import conformance, time_frequency

AXES = "frames, bins, channels"
test_auxiva = conformance(time_frequency(lambda Z: auxiva(Z, return_filters=True)[1], axes=AXES))
test_ilrma = conformance(time_frequency(lambda Z: ilrma(Z, return_filters=True)[1], axes=AXES))
