"""Separators that unmix several data sets at once."""

import dataclasses
from collections.abc import Callable
from typing import Any

import numpy as np

from .._validation import BadInput
from ..metrics.arrays import Array
from .forms import DATASETS
from .function import Function, pass_on_parameters
from .separation import PARTS, BadAnswer, Separation, as_numbers

_AXES = ("datasets", "channels", "samples")


def multiset(
    separator: Callable[..., Any], *, axes: str = "datasets, channels, samples"
) -> Callable[..., Any]:
    """Declare a separator of several data sets, such as IVA, multi-view ICA or group ICA.

    Parameters
    ----------
    separator : function
        Takes all the data sets as one array. Returns an unmixing (outputs, channels) or the
        sources for each data set, as an array or a list, or a ``Separation`` of those. An output
        must hold the same source in every data set.
    axes : str
        The order in which ``separator`` takes "datasets", "channels" and "samples". It returns
        sources in the same order, and an array of matrices with the data sets on the same axis.
        With "channels, samples, datasets", the unmixing is (outputs, channels, datasets).

    Returns
    -------
    function
        A separator of (datasets, channels, samples), for ``conformance`` and ``check``.

    Examples
    --------
    >>> from pytest_icafair import check, reference
    >>> each_alone = multiset(lambda X: [reference.jade(dataset) for dataset in X])
    >>> check(each_alone, "multiset-3-datasets").passed
    False
    """
    order = _names_in(axes)
    if sorted(order) != sorted(_AXES):
        raise BadInput(f"axes must be {', '.join(_AXES)}, in any order, not {axes!r}.")
    if not Function.accepts(separator):
        raise BadInput(
            f"multiset takes a function, not {separator!r:.80}. For an estimator, write a function "
            "that fits it and returns an unmixing or the sources for each data set."
        )

    def separate(X: Array, *arguments: Any, **keywords: Any) -> Any:
        X = np.asarray(X)
        if X.ndim != 3:
            raise BadInput(f"X must have the shape (datasets, channels, samples), not {X.shape}.")
        # A view, so that a separator that changes its input is found out.
        answer = separator(in_their_order(X, axes), *arguments, **keywords)
        if not isinstance(answer, Separation):
            return _in_our_order(answer, order, X.shape[-1])
        parts: dict[str, Any] = {
            name: _in_our_order(part, order, X.shape[-1])
            for name in PARTS
            if (part := getattr(answer, name)) is not None
        }
        return dataclasses.replace(answer, **parts)

    return pass_on_parameters(separate, separator, DATASETS)


def in_their_order(X: Array, axes: str) -> Array:
    return X.transpose([_AXES.index(axis) for axis in _names_in(axes)])


def _names_in(axes: str) -> list[str]:
    return str(axes).replace(",", " ").split()


def _in_our_order(given: Any, order: list[str], n_samples: int) -> Array:
    """With the data sets first and any samples last. The domain checks the shape."""
    if isinstance(given, list):
        arrays = [as_numbers("The answer for a data set", each) for each in given]
        if len({each.shape for each in arrays}) != 1:
            raise BadAnswer(
                "The list must hold an array of one shape for each data set, not "
                f"{[each.shape for each in arrays]}.",
                cause="The data sets' answers differ in shape.",
            )
        part = np.stack(arrays)
    else:
        part = as_numbers("The answer", given)
        if part.ndim == 3:
            part = np.moveaxis(part, order.index("datasets"), 0)
    has_samples_first = order.index("samples") < order.index("channels")
    if has_samples_first and part.ndim == 3 and part.shape[1] == n_samples:
        return part.swapaxes(1, 2)
    return part
