from picard import Picard

from pytest_icafair import conformance

test_ica = conformance(Picard())
