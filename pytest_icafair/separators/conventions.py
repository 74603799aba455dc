"""``estimator(...)``: how an estimator differs from scikit-learn's conventions."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from .._validation import BadInput
from ..metrics.arrays import Array

# An attribute's name, or a function of the fitted estimator.
Part: TypeAlias = str | Callable[[Any], Any]


@dataclass(frozen=True)
class Conventions:
    channels_first: bool = False
    convert: Callable[[Array], Any] | None = None
    # Where the user says that each part of the answer is.
    parts: Mapping[str, Part] = field(default_factory=dict)

    def converted(self, array: Array) -> Any:
        return array if self.convert is None else self.convert(array)

    def turned(self, signals: Array) -> Array:
        """From (rows, samples) to the estimator's own order of axes, or back."""
        return signals if self.channels_first else signals.T


@dataclass(frozen=True, eq=False)
class Described:
    """What ``estimator`` returns."""

    target: Any
    conventions: Conventions


def estimator(
    target: Any,
    *,
    axes: str = "samples, channels",
    convert: Callable[[Array], Any] | None = None,
    unmixing: Part | None = None,
    mixing: Part | None = None,
    sources: Part | None = None,
    mean: Part | None = None,
) -> Described:
    """Describe an estimator that differs from scikit-learn's, so that all its contracts apply.

    Parameters
    ----------
    target : class, estimator or function
        It needs ``fit`` or ``fit_transform``. A function must return a new estimator. Use one if
        the constructor has other names for ``n_components``, ``random_state``, ``max_iter`` or
        ``w_init``, as in ``lambda n_components: MyICA(k=n_components)``.
    axes : {"samples, channels", "channels, samples"}
        The order in which its methods take and return signals.
    convert : function, optional
        Turns a numpy array into what the estimator takes, such as ``torch.from_numpy``. It is
        applied to the signals and to ``w_init``. Tensors in the answer need no conversion.
    unmixing : str or function, optional
        Where the unmixing of shape (outputs, channels) is, whitening included. Give an
        attribute's name, or a function of the fitted estimator. The default is ``components_``.
        A function may return None to say that the estimator does not have this part.
    mixing : str or function, optional
        Where the mixing of shape (channels, outputs) is. The default is ``mixing_``.
    sources : str or function, optional
        Where the separated signals are, in the order of ``axes``. The default is the result of
        ``fit_transform``, or else of ``transform``.
    mean : str or function, optional
        Where the mean of each channel is. The default is ``mean_``.

    Returns
    -------
    separator
        For ``conformance``, ``fuzz``, ``check`` and ``like=``.

    Examples
    --------
    >>> from pytest_icafair import check, reference
    >>> class MyICA:
    ...     def fit(self, X):
    ...         self.W = reference.jade(X)
    >>> check(estimator(MyICA, axes="channels, samples", unmixing="W"), "noise-high")
    <noise-high passed after 8 trials>
    """
    order = axes.replace(",", " ").split()
    if sorted(order) != ["channels", "samples"]:
        raise BadInput(f'axes must be "samples, channels" or "channels, samples", not {axes!r}.')
    if convert is not None and not callable(convert):
        raise BadInput(f"convert must be a function, such as torch.from_numpy, not {convert!r}.")
    given = {"unmixing": unmixing, "mixing": mixing, "sources": sources, "mean": mean}
    parts = {name: part for name, part in given.items() if part is not None}
    for name, part in parts.items():
        if not (isinstance(part, str) or callable(part)):
            raise BadInput(f"{name} must be an attribute's name or a function, not {part!r:.60}.")
    return Described(target, Conventions(order[0] == "channels", convert, parts))
