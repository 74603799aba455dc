"""The domains. Each says how one form of answer to one model of mixture is read and scored."""

from typing import Any

from ..mixtures.mixture import Mixture
from ..separators.forms import Form
from .base import Domain
from .by_bin import ByBin
from .complex import Complex
from .convolutive import Convolutive, SignalsInARoom
from .instantaneous import Instantaneous
from .multiset import Multiset
from .online import Online

# For each mixing model, the domain that recognises any answer comes last.
_ALSO_AS_STREAMS = (Instantaneous(), Complex(), Convolutive(), SignalsInARoom())
DOMAINS: tuple[Domain, ...] = (
    ByBin(),
    *_ALSO_AS_STREAMS,
    *map(Online, _ALSO_AS_STREAMS),
    Multiset(),
)


def domain_for(model: str, form: Form) -> Domain | None:
    """None if a separator of this form cannot be given mixtures of this model."""
    return next((each for each in DOMAINS if each.model == model and each.form is form), None)


def domain_of_answer(returned: Any, mixture: Mixture) -> Domain:
    """For an assertion, which sees the answer but not the separator."""
    candidates = (each for each in DOMAINS if each.model == mixture.model)
    return next(each for each in candidates if each.recognises(returned))
