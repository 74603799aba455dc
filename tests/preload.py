"""Import every module that a run inside pytester might import for the first time."""

import importlib
import pkgutil

import av  # noqa: F401
import matplotlib.backends.backend_svg  # noqa: F401
import scipy.signal
import scipy.stats  # noqa: F401

import pytest_icafair
import tests.panel  # noqa: F401

for module in pkgutil.walk_packages(pytest_icafair.__path__, "pytest_icafair."):
    importlib.import_module(module.name)
