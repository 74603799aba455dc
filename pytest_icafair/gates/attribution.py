"""What a separator's options have to do with its answers."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, NoReturn

from .._text import some
from .._validation import BadInput, MissingExtra
from ..contracts import CONTRACTS
from ..contracts.model import Usage
from ..contracts.trial import NotApplicable
from ..scoring.score import Finding
from ..separators.variants import Variant
from .attempt import attempt
from .plan import Plan, Skip
from .record import Failure

# An intermittent fault may vanish by chance on one draw, but seldom on this many.
_DRAWS = 4

# Gives the plan of one scenario for a separator with these options.
PlanWith = Callable[[dict[str, Any]], Plan | Skip]


def with_option_to_blame(failure: Failure, variant: Variant, plan_with: PlanWith) -> Failure:
    """Name each option for which another value, with nothing else changed, ends the failure."""

    def cures(other: Variant) -> bool:
        with suppress(NotApplicable, MissingExtra, BadInput):
            planned = plan_with(other.values)
            return isinstance(planned, Plan) and all(
                attempt(planned, number, Usage()).passed for number in failure.numbers[:_DRAWS]
            )
        return False

    explanation = failure.explanation
    names = [name for name in variant.choice if any(map(cures, variant.swapping(name)))]
    if names:
        values = variant.describe(*names)
        changing = " together: changing any one" if len(names) > 1 else ": changing it"
        finding = Finding(f"The failure follows {values}{changing} makes the same draws pass")
        explanation = replace(
            explanation,
            # The separator can do this with other options, so do not advise a declaration.
            findings=tuple(replace(each, declaration="") for each in explanation.findings),
            cause=f"{explanation.cause or 'The score is too low.'} It follows {values}.",
            headline=f"{explanation.headline or 'The score is too low.'} It follows {values}.",
        )
    elif variant.has_a_choice:
        finding = Finding(
            "The failure follows no one option", "changing any leaves the same draws failing"
        )
    else:
        return failure
    explanation = replace(explanation, findings=(*explanation.findings, finding))
    return replace(failure, explanation=explanation)


def identical_values(variants: Sequence[Variant], plan_with: PlanWith) -> Iterator[str]:
    """A note for each set of an option's values that give the very same answer."""
    grid = variants[0].grid
    digests: dict[str, str | None] = {}

    def digest(variant: Variant) -> str | None:
        if variant.label not in digests:
            digests[variant.label] = _answer_digest(plan_with(variant.values))
        return digests[variant.label]

    for name, values in grid.items():
        groups = [list(range(len(values)))] if len(values) > 1 else []
        # The values must give the same answer for every setting of the other options.
        others = {tuple({**each.choice, name: 0}.items()) for each in variants}
        for choice in sorted(others):
            split: dict[tuple[int, str], list[int]] = {}
            for number, group in enumerate(groups):
                for index in group:
                    if found := digest(Variant(grid, {**dict(choice), name: index})):
                        split.setdefault((number, found), []).append(index)
            groups = [group for group in split.values() if len(group) > 1]
        for group in groups:
            texts = [Variant(grid, {name: index}).describe(name) for index in group]
            listed = " and ".join(texts) if len(texts) == 2 else some(texts)
            yield f"{listed} gave identical answers. Is {name} ignored?"


def refuse_if_swallowed(name: str, variant: Variant, plan_with: PlanWith) -> None:
    """For an option that the separator takes only through ``**kwargs``: it may be misspelt."""
    without = {key: value for key, value in variant.values.items() if key != name}
    usual = _answer_digest(plan_with(without))
    # The values alone cannot tell, because the user may have given only the default.
    for value in (_Unusable(), *variant.grid[name]):
        if usual is None or _answer_digest(plan_with(without | {name: value})) != usual:
            return
    raise BadInput(
        f"The option {name!r} is not in the separator's signature, and no value of it changes the "
        "answer. Check its spelling, or take it out of options=."
    )


class _Unusable:
    """A value that raises an error as soon as any code looks at it."""

    def _refuse(self, *_: object) -> NoReturn:
        raise TypeError("The option was used.")

    __bool__ = __eq__ = __ne__ = __hash__ = __str__ = __format__ = _refuse


def _answer_digest(planned: Plan | Skip) -> str | None:
    """A hash of the answer on the first draw, or None if there is no answer."""
    if isinstance(planned, Skip):
        return None
    first = attempt(planned, 0, Usage(), contract=CONTRACTS["separates"])
    if first.fault or not first.trial.judged:
        return None
    answer = first.trial.judged.answer
    digest = hashlib.sha256()
    for name, part in answer.parts.items():
        digest.update(name.encode() + part.tobytes())
    return digest.hexdigest()
