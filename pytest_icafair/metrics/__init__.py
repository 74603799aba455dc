"""Bounds and scores: pure functions on arrays.

Scores give one value per source, in source order, after matching; the indices give one in all.
Values are linear ratios unless the name ends in ``_db``. Wherever ``sigma`` is taken, it is the
standard deviation of white noise, or a (channels, channels) noise covariance.
"""

from .attainable import attainable_sinr
from .bounds import mmse_unmixing, sinr_bound, sinr_bound_expansion
from .dependence import gmi, gmi_by_bin
from .indices import amari_index, md_index
from .mer import mer_by_bin_db, mer_db
from .scores import bit_error_rate, signal_sinr, sinr, sir

__all__ = [
    "amari_index",
    "attainable_sinr",
    "bit_error_rate",
    "gmi",
    "gmi_by_bin",
    "md_index",
    "mer_by_bin_db",
    "mer_db",
    "mmse_unmixing",
    "signal_sinr",
    "sinr",
    "sinr_bound",
    "sinr_bound_expansion",
    "sir",
]
