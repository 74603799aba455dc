"""What a separator's options have to do with its verdicts."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress

from .._validation import MissingExtra
from ..contracts import CONTRACTS
from ..contracts.consistency import same_answer
from ..contracts.trial import NotApplicable
from ..separators.variants import Variant
from .gate import Gate
from .verdict import Verdict

# A fault that comes and goes would be "cured" by any change on one draw, but seldom on this many.
_DRAWS = 4

GateFor = Callable[[Variant], Gate]


def name_the_values(
    verdict: Verdict, missed: Sequence[int], variant: Variant, gate_for: GateFor
) -> None:
    """Say which values a failure follows: those that, changed alone, make it go away."""

    def cures(other: Variant) -> bool:
        gate = gate_for(other)
        with suppress(NotApplicable, MissingExtra):
            return all(gate.trial(number).passed for number in missed[:_DRAWS])
        return False

    if names := [name for name in variant.choice if any(map(cures, variant.swapping(name)))]:
        values = variant.describe(*names)
        together = " together: changing any one" if names[1:] else ": changing it"
        finding = f"The failure follows {values}{together} makes the same draws pass."
        verdict.cause = f"It follows {values}."
    else:
        finding = "The failure follows no one option: changing any leaves the same draws failing."
        verdict.cause = verdict.cause or f"{verdict.scenario} fails whatever the options."
    verdict.add_finding(finding)


def identical_values(variants: Sequence[Variant], gate_for: GateFor) -> Iterator[str]:
    """Notes on the values of one grid that give the very same answer, beside any of the others."""
    trials = {}

    def agree(*pair: Variant) -> bool:
        for variant in pair:
            if variant.label not in trials:
                trials[variant.label] = gate_for(variant).trial(0, None, CONTRACTS["separates"])
        one, other = (trials[variant.label] for variant in pair)
        return not (one.fault or other.fault) and same_answer(one.parts, other.parts, 0)

    grid = variants[0].grid
    for name, values in grid.items():
        for indices in itertools.combinations(range(len(values)), 2):
            pairs = [[Variant(grid, {**v.choice, name: i}) for i in indices] for v in variants]
            if all(agree(*pair) for pair in pairs):
                first, second = (variant.describe(name) for variant in pairs[0])
                yield f"{first} and {second} gave identical answers. Is {name} ignored?"
