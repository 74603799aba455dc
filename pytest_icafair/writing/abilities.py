"""Ask one question of an adapted target. These functions run in the worker."""

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from .. import reference
from .._validation import BadInput, MissingExtra
from ..contracts import CONTRACTS
from ..contracts.consistency import CHECKS
from ..contracts.model import Usage
from ..contracts.trial import Trial
from ..gates.attempt import attempt
from ..gates.attribution import refuse_if_swallowed
from ..gates.plan import Effort, Plan, Skip, plan, plan_easy_problem
from ..gates.record import Record
from ..gates.run import run
from ..scenario.library import shipped
from ..scoring.thresholds import LOOSE
from ..separators import adapt
from ..separators.base import Separator, Settings
from ..separators.calling import call_isolated
from ..separators.forms import SIGNALS
from ..separators.variants import variants_of
from .probes import probe
from .recipe import Recipe, adapter_of
from .source import load


@dataclass(frozen=True)
class Outcome:
    # Why it does not separate. It completes "it".
    problem: str | None
    # The time of its quickest fit.
    seconds: float = 0.0
    has_crashed: bool = False


def separates(
    recipe: Recipe, kind: str | None, seed: int, options: dict[str, Any], changes: dict[str, Any]
) -> Outcome:
    """On an easy problem with sources of this kind. ``changes`` are further keys of a scenario."""
    separator = _separator(recipe, [kind] if kind else None).with_options(options)
    separator.is_warm = True
    planned = plan_easy_problem(separator, seed, **changes)
    if isinstance(planned, Skip):
        return Outcome(planned.reason)
    if separator.form is SIGNALS:
        planned = replace(planned, threshold=LOOSE)
    usage, results = Usage(), list[bool]()
    # Two draws of three, because even a sound method stalls now and then.
    while results.count(True) < 2 and results.count(False) < 2:
        made = attempt(planned, len(results), usage)
        if made.fault:
            line = str(made.fault).partition("\n")[0]
            return Outcome(line.replace("The separator raised", "raised"), has_crashed=True)
        results.append(made.passed)
    seconds = min(each for each in usage.seconds if each is not None)
    return Outcome(None if results.count(True) == 2 else "does not separate them", seconds)


def takes_a_guess(recipe: Recipe, seed: int) -> bool:
    mixture = probe("signals", seed, 0)[0]
    settings = Settings(mixture.n_asked, seed=1, w_init=np.eye(mixture.n_asked))
    separator = _separator(recipe, None)
    call = call_isolated(lambda X: separator.build(settings).separate(X), 0, mixture.observed)
    return call.error is None


def is_swallowed(recipe: Recipe, kinds: Any, seed: int, name: str, values: list[Any]) -> bool:
    """Whether the suite would refuse this option, because nothing shows that it is used."""
    separator = _separator(recipe, kinds)
    if separator.names(name):
        return False
    try:
        refuse_if_swallowed(
            name,
            variants_of({name: values})[0],
            lambda options: plan_easy_problem(separator.with_options(options), seed),
        )
    except BadInput:
        return True
    return False


def keeps(recipe: Recipe, kinds: Any, seed: int, promise: str) -> bool:
    separator = _separator(recipe, kinds)
    model = separator.form.model or "instantaneous"
    # A known failure ends at its first miss, which is all that is needed here.
    effort = Effort(seed=seed, known_failure=True, with_levels=False, waived=CHECKS)
    for scenario in shipped():
        if scenario.contract == promise and scenario.model == model:
            planned = plan(separator, replace(scenario, trials=2), effort)
            record = run(planned, Usage())
            return isinstance(record, Record) and not (record.failure or record.unchecked)
    return False


def matching_reference(recipe: Recipe, kinds: Any, seed: int) -> str | None:
    """The name of one of our references that gives the same outputs, if there is one."""
    planned = plan_easy_problem(_separator(recipe, kinds), seed)
    if isinstance(planned, Skip) or (ours := _outputs(planned)) is None:
        return None
    agreement_db = {}
    for name in reference.__all__:
        other = adapt(getattr(reference, name))
        if other.form is not planned.separator.form:
            continue
        with suppress(MissingExtra, BadInput):
            if (theirs := _outputs(planned.for_reference(other))) is not None:
                agreement_db[name] = planned.domain.agreement_db(ours, theirs)
    close = [name for name, db in agreement_db.items() if db >= planned.domain.close_agreement_db]
    return max(close, key=agreement_db.__getitem__, default=None)


def _outputs(planned: Plan) -> np.ndarray | None:
    trial: Trial = attempt(planned, 0, Usage(), contract=CONTRACTS["separates"]).trial
    return trial.outputs(trial.judged) if trial.judged else None


def takes_signals(recipe: Recipe) -> bool:
    """Whether it is judged on the kinds of source that it declares."""
    return _separator(recipe, None).form is SIGNALS


def why_not_fuzzed(recipe: Recipe) -> str | None:
    return _separator(recipe, None).form.why_not_fuzzed


def _separator(recipe: Recipe, kinds: Any) -> Separator:
    return adapt(load(adapter_of(recipe), recipe.target), kinds)
