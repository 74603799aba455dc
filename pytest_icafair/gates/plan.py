"""The first step: decide what applies to a separator, and how many draws to make."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from typing import Any

from .._validation import BadInput
from ..baselines.file import MOST_DRAWS, Entry
from ..contracts import CONTRACTS
from ..contracts.trial import Contract
from ..domains import domain_for
from ..domains.base import Domain
from ..mixtures.conditions import EXTRA_CHANNEL, TAIL_CHANGING
from ..mixtures.recordings import Recordings
from ..mixtures.sources import kinds_of
from ..scenario.keys import BY_KIND
from ..scenario.library import select, shipped
from ..scenario.model import Scenario
from ..scoring.thresholds import Threshold
from ..separators.base import ABILITIES, Separator
from ..separators.naming import is_same_separator
from .stopping import FixedCount, Rule, Sequential, UnlessItMisses, UntilFirstMiss


@dataclass(frozen=True, kw_only=True)
class Effort:
    """How a test is to be run, whatever its scenario."""

    seed: int = 0
    audio: Recordings | None = None
    # Pass if the first draw passes. Draw more problems only after a miss.
    fast: bool = False
    # Run the whole gate, also for a contract that a few draws would settle.
    whole_gate: bool = False
    # The test is listed in xfail=, so the only question is whether it still misses.
    known_failure: bool = False
    # Draw at least this many problems of a scenario that judges the score.
    least_draws: int = 0
    # The baseline's entry. If the first draws differ from it, all of its draws are made.
    stored: Entry | None = None
    # Whether a baseline is stored or compared.
    has_baseline: bool = False
    # The checks of consistency to leave out, because their own tests are known failures.
    waived: Collection[str] = ()
    # For the promise that options matter. See ``Trial``.
    identical_options: Callable[[], list[str]] | None = None
    # The first answer must be the stored one, and no further draws are compared.
    exact: bool = False
    # Doing nothing is known to miss the threshold. This is true of the fuzzer's thresholds.
    is_calibrated: bool = False
    # Work out the levels that are shown beside a score. They cost about as much as a fit.
    with_levels: bool = True
    # Keep each draw's figures, for a report.
    with_details: bool = False


@dataclass(frozen=True)
class Skip:
    reason: str
    # What the user could do to have it run.
    remedy: str | None = None
    # The user asked for this check by name, so the test fails if it cannot be made.
    was_requested: bool = False


@dataclass(frozen=True, kw_only=True)
class Plan:
    separator: Separator
    like: Separator | None
    scenario: Scenario
    effort: Effort
    domain: Domain
    threshold: Threshold
    contract: Contract
    # Whether the user asked for the contract by name.
    is_contract_requested: bool
    # Why that contract cannot be checked. The score is still judged.
    unchecked: str | None = None
    pass_rate: float
    rule: Rule
    # After a pass, keep drawing until there are this many draws.
    least_draws: int
    # A baseline stores this many draws at most.
    most_stored: int
    # Whether to check on the same draws that doing nothing would not pass.
    checks_threshold: bool
    notes: tuple[str, ...]

    @property
    def uses_recordings(self) -> bool:
        return self.effort.audio is not None and self.scenario.problem.uses_audio

    def for_reference(self, reference: Separator) -> "Plan":
        """The plan that shows whether one of our own methods can solve the same draws."""
        domain = domain_for(self.domain.model, reference.form) or self.domain
        return replace(self, separator=reference, domain=domain, contract=CONTRACTS["separates"])


def plan(
    separator: Separator, scenario: Scenario, effort: Effort, like: Separator | None = None
) -> Plan | Skip:
    is_shipped = scenario in shipped()
    contract_name = scenario.contract_name
    contract = _contract_of(scenario)
    is_requested = contract.promise is not None or (contract_name is not None and not is_shipped)
    scenario = scenario.declaring(separator.kinds)
    like = like if contract_name == "parity" else None
    if like is not None:
        _require_comparable(separator, like)
    if is_shipped and (contract.promise is not None or like):
        scenario = _resized(scenario, [separator, like] if like else [separator])

    domain = domain_for(scenario.problem.model, separator.form)
    if domain is None:
        reason = f"cannot be given to {separator.form.description}"
        return Skip(reason, was_requested=contract.promise is not None)
    threshold = scenario.threshold(domain)
    unchecked = _why_the_contract_does_not_apply(separator, like, scenario, domain, is_shipped)
    if threshold is None:
        if unchecked and contract.promise is not None:
            return replace(unchecked, was_requested=True)
        if domain.needs_own_threshold:
            return Skip(f"has no threshold for {separator.form.description}")
        return Skip("has a threshold only for time-frequency separators")
    if unsuited := _why_the_problem_does_not_suit(separator, scenario):
        return replace(unsuited, was_requested=contract.promise is not None)
    if like and (unsuited := _why_the_problem_does_not_suit(like, scenario)):
        return Skip(f"does not suit like=: it {unsuited.reason}")
    if unchecked and not is_requested:
        return unchecked

    usual = BY_KIND[scenario.kind]
    pass_rate, count = scenario.pass_rate or usual.pass_rate, scenario.trials or usual.trials
    # Only a shipped contract is settled by a few draws. The user's own scenario also has a score.
    hits = contract.hits if is_shipped else None
    least_draws = 0 if hits else effort.least_draws
    gate = FixedCount(pass_rate, count) if count else Sequential(pass_rate)
    is_fast = effort.fast and scenario.kind != "measurement"
    rule: Rule = gate
    if effort.known_failure:
        rule = UntilFirstMiss(gate)
    elif is_fast and not effort.whole_gate:
        rule = UnlessItMisses(gate, max(contract.fast_hits, least_draws))
    elif hits and not effort.whole_gate:
        rule = UnlessItMisses(gate, hits)
    is_fixed = rule is gate and count is not None
    is_judged = scenario.kind != "measurement" and contract_name is None
    uses_recordings = effort.audio is not None and scenario.problem.uses_audio
    planned = Plan(
        separator=separator,
        like=like,
        scenario=scenario,
        effort=effort,
        domain=domain,
        threshold=threshold,
        contract=contract,
        is_contract_requested=is_requested,
        pass_rate=pass_rate,
        rule=rule,
        least_draws=0 if count else least_draws,
        most_stored=MOST_DRAWS if is_fixed else least_draws or MOST_DRAWS,
        checks_threshold=uses_recordings or not (is_shipped or effort.is_calibrated),
        notes=tuple(gate.caveats()) if isinstance(gate, FixedCount) and is_judged else (),
    )
    return without_contract(planned, unchecked.reason) if unchecked else planned


def plan_easy_problem(separator: Separator, seed: int, **changes: Any) -> Plan | Skip:
    """A quick plan that any separator passes if it separates at all. ``changes`` are its keys."""
    (scenario,) = select(separator.form.easy_scenario)
    plain = replace(scenario, kind="accuracy", contract=None, **changes).declaring(separator.kinds)
    effort = Effort(seed=seed, fast=True, is_calibrated=True, with_levels=False)
    return plan(separator, _resized(plain, [separator]), effort)


def without_contract(planned: Plan, reason: str) -> Plan:
    """The plan that judges only the score, when a requested contract cannot be checked."""
    usual = CONTRACTS[BY_KIND[planned.scenario.kind].contract]
    return replace(planned, contract=usual, unchecked=reason)


def judges_the_score(scenario: Scenario) -> bool:
    """Whether its test makes a whole gate's draws, and not only the few that settle a contract."""
    return scenario not in shipped() or _contract_of(scenario).hits is None


def _contract_of(scenario: Scenario) -> Contract:
    return CONTRACTS[scenario.contract_name or BY_KIND[scenario.kind].contract]


def _require_comparable(separator: Separator, like: Separator) -> None:
    if is_same_separator(separator, like):
        raise BadInput("like= is the separator itself, so parity could not fail. Give another.")
    if like.form is not separator.form:
        raise BadInput(f"like= must be {separator.form.description} too.")


def _resized(scenario: Scenario, separators: list[Separator]) -> Scenario:
    """A scenario that the user has asked for, with as many sources as the separators can take."""
    n_sources, n_channels, _ = scenario.problem.size
    sizes = [
        each.guess_size or min(each.fixed_count or n_sources, n_sources) for each in separators
    ]
    count = min(sizes)
    if count in (1, n_sources):
        return scenario
    return replace(scenario, n_sources=count, n_channels=count + n_channels - n_sources)


def _why_the_contract_does_not_apply(
    separator: Separator,
    like: Separator | None,
    scenario: Scenario,
    domain: Domain,
    is_shipped: bool,
) -> Skip | None:
    name, contract = scenario.contract_name, _contract_of(scenario)
    if name and name in separator.untestable:
        return Skip(separator.untestable[name])
    if contract.domains is not None and domain.name not in contract.domains:
        return Skip(f"does not apply to {domain.description}")
    needs = set() if _tests_its_own_rank(separator, scenario) else set(contract.needs)
    # A method that has no seed may be random by design, so only a user can ask it to repeat.
    if name == "repeatable" and is_shipped:
        needs.add("seed")
    if lacking := [ABILITIES[each] for each in sorted(needs - separator.abilities)]:
        described = " and ".join(each.description for each in lacking)
        return Skip(f"needs a separator that {described}", lacking[0].remedy)
    if name == "parity" and like is None:
        return Skip("needs like=")
    return None


def _tests_its_own_rank(separator: Separator, scenario: Scenario) -> bool:
    """A separator that takes no count may find the rank itself, and be misled by rounding."""
    takes_no_count = "n_sources" not in separator.abilities and separator.fixed_count is None
    return takes_no_count and scenario.contract == "rank" and "float32" in scenario.awkward


def _why_the_problem_does_not_suit(separator: Separator, scenario: Scenario) -> Skip | None:
    problem, conditions = scenario.problem, set(scenario.awkward)
    has_extra_channel = bool(conditions & set(EXTRA_CHANNEL))
    if problem.model in separator.untestable:
        return Skip(separator.untestable[problem.model])
    for condition in scenario.awkward:
        # Text carries no dtype. It does carry rounded values, and those can hide the true rank.
        if condition in separator.untestable and not (condition == "float32" and has_extra_channel):
            return Skip(separator.untestable[condition])

    names = () if scenario.kind == "measurement" else problem.source_names
    for name in names:
        if not set(kinds_of(name)) & set(separator.kinds):
            return Skip(f"needs {' or '.join(kinds_of(name))} in sources=")
    for kind in problem.also_needs if names else ():
        if kind not in separator.kinds:
            return Skip(f"needs {kind} in sources=")
    gets_heavy_tails = conditions & TAIL_CHANGING and "sub-gaussian" in names
    if gets_heavy_tails and "super-gaussian" not in separator.kinds:
        return Skip("needs super-gaussian in sources=")

    n_sources, fixed = scenario.n_outputs or min(problem.size[:2]), separator.fixed_count
    if fixed is not None and n_sources > fixed:
        reason = f"has more sources than the separator's own n_components of {fixed}"
        return Skip(reason, "leave n_components to the suite")
    if separator.guess_size not in (None, n_sources):
        reason = f"does not have the {fixed} sources of the separator's own w_init"
        return Skip(reason, "leave w_init to the suite")
    knows_the_count = "n_sources" in separator.abilities or fixed == n_sources
    has_spare_channels = problem.needs_count or has_extra_channel
    if has_spare_channels and not (knows_the_count or _tests_its_own_rank(separator, scenario)):
        reason = "has more channels than sources, and the separator cannot be told n_sources"
        return Skip(reason, ABILITIES["n_sources"].remedy)
    return None
