"""A fresh separator as a contract sees it. Every call is isolated, counted and checked."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from ..domains.base import Domain
from ..metrics.arrays import Array
from ..mixtures.mixture import Mixture
from ..scoring.answer import Answer
from ..separators.base import Separator, Settings
from ..separators.calling import Call, call_isolated, is_changed
from ..separators.separation import BadAnswer

_MOST_WARNINGS = 10


@dataclass
class Usage:
    """The fits that were made for one verdict."""

    # The time of each fit, or None for a fit that was not timed.
    seconds: list[float | None] = field(default_factory=list)
    warnings: set[str] = field(default_factory=set)
    # Whether any answer was scored.
    judged: bool = False
    # Called after each fit, with the number of fits so far.
    on_fit: Callable[[int], None] = lambda count: None


@dataclass
class SideEffects:
    """What the calls on one draw did besides answering."""

    changed_input: bool = False
    changed_error_state: bool = False


@dataclass(frozen=True)
class Fit:
    model: "Model"
    answer: Answer
    # The answer as the separator returned it.
    returned: Any
    warnings: frozenset[str]


class Model:
    """Signals are (rows, samples) here, whichever way round the user's estimator takes them."""

    def __init__(
        self,
        separator: Separator,
        domain: Domain,
        settings: Settings,
        global_seed: int,
        usage: Usage,
        side_effects: SideEffects,
    ) -> None:
        separator.check_ready()
        self._separator, self._domain, self._global_seed = separator, domain, global_seed
        self._usage, self._side_effects = usage, side_effects
        self._guess = settings.w_init
        own_guess = None if settings.w_init is None else settings.w_init.copy()
        self._settings = replace(settings, w_init=own_guess)
        self._instance = self._call(partial(separator.build, self._settings)).result

    def separate(self, mixture: Mixture) -> Fit:
        """Call the function, or the estimator's ``fit_transform``."""
        try:
            call = self._counted(self._instance.separate, mixture.observed)
            return self._as_fit(call.result, mixture, call.warnings)
        except BadAnswer as error:
            error.args = (f"{error}{self._separator.hint(str(error), mixture.observed)}",)
            raise

    def fit(self, X: Array) -> bool:
        """Call the estimator's ``fit``, and say whether that returned the estimator."""
        return bool(self._counted(self._instance.fit, X).result)

    def partial_fit(self, X: Array, starts: Sequence[int]) -> None:
        """Call ``partial_fit`` on each block of ``X``, cut at ``starts``. It counts as one fit."""
        self._counted(partial(self._instance.partial_fit, starts=starts), X)

    def refuses(self, X: Array) -> bool:
        """Whether it raises an error for these channels."""
        warnings = set(self._usage.warnings)
        try:
            self._counted(self._instance.separate, X)
        except BadAnswer:
            return True
        finally:
            self._usage.warnings = warnings  # we have asked for any that it gave
        return False

    def fitted(self, mixture: Mixture) -> Fit:
        """What the estimator has learnt, with its outputs for this mixture."""
        sources = self.transform(mixture.observed) if self.has("transform") else None
        returned = self._call(partial(self._instance.separation, sources)).result
        return self._as_fit(returned, mixture, frozenset())

    def has(self, method: str) -> bool:
        return hasattr(getattr(self._instance, "estimator", None), method)

    def transform(self, X: Array) -> Array:
        outputs: Array = self._call(self._instance.transform, X).result
        return outputs

    def inverse_transform(self, outputs: Array) -> Array:
        channels: Array = self._call(self._instance.inverse_transform, outputs).result
        return channels

    def output_names(self) -> list[str] | None:
        if not self.has("get_feature_names_out"):
            return None
        names: list[str] | None = self._call(self._instance.output_names).result
        return names

    def parameters(self) -> dict[str, str]:
        return dict(self._call(self._instance.parameters_as_text).result)

    def clone(self) -> None:
        self._call(self._instance.clone)

    @property
    def changed_its_guess(self) -> bool:
        if self._guess is None or self._settings.w_init is None:
            return False
        return is_changed(self._settings.w_init, self._guess)

    def _as_fit(self, returned: Any, mixture: Mixture, warnings: frozenset[str]) -> Fit:
        answer = self._domain.read(returned, mixture)
        self._separator.has_answered = True
        n_sources = mixture.sources.shape[-2]
        if answer.n_outputs < n_sources:
            raise BadAnswer(
                f"The answer has only {answer.n_outputs} outputs for {n_sources} "
                "sources. If the method estimates the rank of X, its estimate is too low.",
                cause="The answer has too few outputs.",
            )
        return Fit(self, answer, returned, warnings)

    def _counted(self, method: Callable[[Array], Any], X: Array) -> Call:
        seconds, is_warm = self._usage.seconds, self._separator.is_warm
        seconds.append(None)  # first, so that a fit that never ends is counted
        self._separator.is_warm = True
        call = self._call(method, X)
        seconds[-1] = call.seconds if is_warm else None
        self._usage.on_fit(len(seconds))
        return call

    def _call(self, function: Callable[..., Any], *signals: Array) -> Call:
        call = call_isolated(function, self._global_seed, *signals)
        self._side_effects.changed_input |= call.changed_input
        self._side_effects.changed_error_state |= call.changed_error_state
        # A contract that cuts a fit short has asked for the warning that it gets.
        if call.warnings and self._settings.max_iter is None:
            warnings = sorted(self._usage.warnings | call.warnings)
            self._usage.warnings = set(warnings[:_MOST_WARNINGS])
        if call.error:
            raise call.error
        return call
