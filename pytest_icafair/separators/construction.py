"""Make fresh estimators with given parameters, as the estimator's own users would.

Parameters go through the constructor, because a class may act on them there. An instance that
its constructor cannot make again is copied instead, and given them by ``set_params``.
"""

import copy
import inspect
import pickle
from abc import ABC, abstractmethod
from collections.abc import Mapping
from inspect import Parameter
from typing import Any

from .._validation import BadInput
from .base import bound_keywords, unwrap_partial
from .signatures import defaults_of, takes_any_keyword

# If a constructor requires one of these, the prototype has this value. Each fit gives its own.
_PLACEHOLDERS = {"n_components": 2, "n_sources": 2, "random_state": 0, "seed": 0}


class Factory(ABC):
    """Makes unfitted estimators of one configuration."""

    # An unfitted estimator to look at. It is never fitted.
    prototype: Any
    # The constructor's default for each of its parameters.
    defaults: dict[str, Any]

    @abstractmethod
    def make(self, changes: Mapping[str, Any]) -> Any:
        """A new estimator. A pipeline's steps take theirs as ``step__name``."""

    @abstractmethod
    def changed(self, changes: Mapping[str, Any]) -> "Factory":
        """A factory whose estimators all have these changes."""

    def parameters(self) -> dict[str, Any]:
        return parameters_of(self.prototype)

    def takes(self, name: str) -> bool:
        return name in self.parameters()


class _ByConstructor(Factory):
    def __init__(self, cls: Any, values: Mapping[str, Any], stand_in: Any = None) -> None:
        """``stand_in`` is the prototype if the constructor refuses these values."""
        self._cls, self._values = cls, dict(values)
        self.defaults, self._takes_any = defaults_of(cls), takes_any_keyword(cls)
        self._placeholders = {
            name: value
            for name, value in _PLACEHOLDERS.items()
            if self.defaults.get(name) is Parameter.empty and name not in values
        }
        try:
            self.prototype = self.make({})
        except Exception:
            if stand_in is None:
                raise
            # Each fit will raise this error again, and so fail the tests of this variant only.
            self.prototype = stand_in

    def make(self, changes: Mapping[str, Any]) -> Any:
        # Copies, so that a fit that writes to a parameter cannot reach the next fit.
        own = {name: _copy(value) for name, value in self._values.items()}
        values = self._placeholders | own | dict(changes)
        passed = {name: value for name, value in values.items() if self._is_passed(name)}
        rest = {name: value for name, value in values.items() if name not in passed}
        return _set(self._cls(**passed), rest)

    def changed(self, changes: Mapping[str, Any]) -> Factory:
        return _ByConstructor(self._cls, self._values | dict(changes), self.prototype)

    def parameters(self) -> dict[str, Any]:
        # A constructor need not keep its parameters as attributes.
        given = dict.fromkeys(self._placeholders) | self._values
        if not isinstance(self._cls, type):
            # A function may give its parameters other names, so only its own names count.
            return self.defaults | given
        return self.defaults | super().parameters() | given

    def takes(self, name: str) -> bool:
        return super().takes(name) or self._is_passed(name)

    def _is_passed(self, name: str) -> bool:
        return name in self.defaults or (self._takes_any and "__" not in name)


class _ByCopying(Factory):
    def __init__(self, prototype: Any) -> None:
        self.prototype, self.defaults = prototype, defaults_of(type(prototype))

    def make(self, changes: Mapping[str, Any]) -> Any:
        return _set(_copy(self.prototype), changes)

    def changed(self, changes: Mapping[str, Any]) -> Factory:
        cls = type(self.prototype)
        for name in changes:
            if name in self.defaults and not hasattr(cls, "set_params"):
                raise BadInput(
                    f"The option {name!r} must go through the constructor, and this "
                    f"{cls.__name__} cannot be made again from its attributes. Give the class, or "
                    f"functools.partial({cls.__name__}, ...), in place of an instance."
                )
        return _ByCopying(self.make(changes))

    def takes(self, name: str) -> bool:
        return super().takes(name) or name in self.defaults


def factory_for(target: Any) -> Factory:
    """``target`` is an instance, or else a class or a function that makes one, or its partial."""
    cls = unwrap_partial(target)
    if isinstance(cls, type) or inspect.isroutine(cls):
        return _from_class(cls, target)
    return _from_instance(_unfitted(target))


def parameters_of(estimator: Any) -> dict[str, Any]:
    """A pipeline's parameters include those of its steps, as ``step__name``."""
    if hasattr(estimator, "get_params"):
        return dict(estimator.get_params())
    return dict(_attributes(estimator))


def _from_class(cls: Any, target: Any) -> Factory:
    defaults = defaults_of(cls)
    values = {}
    if target is not cls:
        values = dict(zip(defaults, target.args, strict=False)) | bound_keywords(target)
    try:
        return _ByConstructor(cls, values)
    except TypeError as error:
        raise TypeError(f"Cannot make a {cls.__name__} ({error}). Give an instance.") from None


def _from_instance(estimator: Any) -> Factory:
    cls, known = type(estimator), parameters_of(estimator)
    values = {name: known[name] for name in defaults_of(cls) if name in known}
    try:
        factory = _ByConstructor(cls, values)
    except Exception:  # a required parameter is not kept as an attribute, or not as it was given
        return _ByCopying(estimator)
    original, first, second = map(_attributes, (estimator, factory.prototype, factory.make({})))
    # An attribute that differs between two new estimators, such as a lock, is not a setting.
    differing = [
        name
        for name in original
        if name not in values
        and not _same(original[name], first.get(name))
        and _same(first.get(name), second.get(name))
    ]
    keeps_values = all(_same(first.get(name), original.get(name)) for name in values)
    return factory if keeps_values and not differing else _ByCopying(estimator)


def _attributes(estimator: Any) -> dict[str, Any]:
    return getattr(estimator, "__dict__", {})


def _same(first: Any, second: Any) -> bool:
    try:
        return first is second or pickle.dumps(first) == pickle.dumps(second)
    except Exception:  # a lambda, a lock or the like
        return False


def _unfitted(estimator: Any) -> Any:
    is_fitted = any(name.endswith("_") and name[0] != "_" for name in _attributes(estimator))
    if is_fitted and hasattr(estimator, "__sklearn_clone__"):
        return estimator.__sklearn_clone__()
    return estimator


def _copy(value: Any) -> Any:
    """A deep copy if possible. scikit-learn's clone would lose what ``get_params`` leaves out."""
    try:
        return copy.deepcopy(value)
    except TypeError:  # it holds a lock, a file or the like
        if hasattr(value, "__sklearn_clone__"):
            return value.__sklearn_clone__()
        return copy.copy(value) if hasattr(value, "fit") else value


def _set(estimator: Any, changes: Mapping[str, Any]) -> Any:
    """Set the parameters that the constructor did not get. A changed pipeline step is rebuilt."""
    own = {name: value for name, value in changes.items() if "__" not in name}
    by_step: dict[str, dict[str, Any]] = {}
    for key in changes.keys() - own.keys():
        step, _, name = key.partition("__")
        by_step.setdefault(step, {})[name] = changes[key]
    for step, its_changes in by_step.items():
        current = own.get(step, parameters_of(estimator)[step])
        own[step] = factory_for(current).make(its_changes)
    if own and hasattr(estimator, "set_params"):
        estimator.set_params(**own)
    else:
        for name, value in own.items():
            object.__setattr__(estimator, name, value)  # also on a frozen dataclass
    return estimator
