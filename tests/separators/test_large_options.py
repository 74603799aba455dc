"""A large ``options=`` costs little before any test runs."""

import tracemalloc

import pytest

from pytest_icafair import conformance, reference
from pytest_icafair.separators.variants import variants_of


# The small grid comes first, so that a fault shows before the large grid can exhaust the memory.
def test_too_many_variants_are_refused_before_their_pairs_are_listed():
    for n_options in (3, 30):
        options = {f"option{index}": range(200) for index in range(n_options)}
        separator = reference.jade  # imported before the memory is measured
        tracemalloc.start()
        try:
            with pytest.raises(ValueError, match="more than 200 variants"):
                conformance(separator, options=options)
            _, peak_bytes = tracemalloc.get_traced_memory()
        finally:
            tracemalloc.stop()
        assert peak_bytes < 2**22


def test_each_value_is_named_once_however_many_labels_are_made():
    named = []

    class Value:
        @property
        def __name__(self):
            named.append(self)
            return "value"

    variants = variants_of({"fun": [Value() for _ in range(200)]})
    assert [variant.label for variant in variants] == [f"fun:value_{n}" for n in range(200)]
    assert len(named) == 200
