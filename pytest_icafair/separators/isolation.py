"""Keep what a separator does to global state from reaching anything else."""

import logging.handlers
import random
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np


@contextmanager
def isolated(global_seed: int) -> Iterator[list[str]]:
    """Seed the global generators so that methods that use them repeat, and record warnings.

    Everything is put back afterwards, as is numpy's error state. The list is filled then.
    """
    numpy_state, python_state, error_state = np.random.get_state(), random.getstate(), np.geterr()  # noqa: NPY002
    np.random.seed(global_seed)  # noqa: NPY002
    random.seed(global_seed)
    # Start from numpy's defaults, so that a change shows even if an earlier test made it too.
    np.seterr(all="warn", under="ignore")
    warned: list[str] = []
    logged = logging.handlers.BufferingHandler(1000)
    logged.setLevel(logging.WARNING)
    logging.root.addHandler(logged)
    try:
        with _torch_seeded(global_seed), warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("default")
            yield warned
        warned += (f"{each.category.__name__}: {each.message}" for each in caught)
        warned += (f"{each.name} logged: {each.getMessage()}" for each in logged.buffer)
    finally:
        logging.root.removeHandler(logged)
        np.seterr(**error_state)
        np.random.set_state(numpy_state)  # noqa: NPY002
        random.setstate(python_state)


@contextmanager
def _torch_seeded(seed: int) -> Iterator[None]:
    """Only if the user's code has loaded torch, which takes seconds to import."""
    generator = getattr(sys.modules.get("torch"), "default_generator", None)
    if generator is None:
        yield
        return
    state = generator.get_state()
    generator.manual_seed(seed)
    try:
        yield
    finally:
        generator.set_state(state)
