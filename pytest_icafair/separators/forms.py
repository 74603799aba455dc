"""The forms in which separators take their data."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from ..mixtures.sources import DEPENDENT_GAUSSIAN, KINDS, NON_CIRCULAR


@dataclass(frozen=True, eq=False)
class Form:
    """With a mixture's model, a separator's form decides the domain that it is judged in."""

    # As in "has no threshold for a time-frequency separator".
    description: str
    # A shipped scenario that every sound separator of this form passes with ease.
    easy_scenario: str
    # The mixing model that such separators are made for, if there is just one.
    model: str | None = None
    # The file of scenarios that "standard" and "full" add for it.
    scenario_file: str | None = None
    # What ``fuzz`` passes to ``strategies.scenarios`` for it.
    fuzz_bounds: Mapping[str, Any] = field(default_factory=dict)
    # Why ``fuzz`` cannot search its problems, if it cannot.
    why_not_fuzzed: str | None = None
    # A glob brings in shipped scenarios of other models only if it matches none of these.
    usual_models: tuple[str, ...] = ("instantaneous", "convolutive")
    # The files that take a set's place, if the set's own scenarios do not suit this form.
    own_sets: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    # The kinds of source that it can declare.
    kinds: tuple[str, ...] = KINDS


SIGNALS = Form(
    "a separator of signals", easy_scenario="contract-stops", kinds=(*KINDS, NON_CIRCULAR)
)
STFT = Form(
    "a time-frequency separator",
    easy_scenario="room-2-sources",
    model="convolutive",
    scenario_file="rooms",
    fuzz_bounds={"rooms": True},
    own_sets={"online": ("online-rooms",)},
)
DATASETS = Form(
    "a separator of several data sets",
    easy_scenario="multiset-stops",
    model="multiset",
    why_not_fuzzed=(
        "fuzz cannot search problems of several data sets, because no threshold is calibrated for "
        "an arbitrary one. Use conformance, with a Scenario(n_datasets=...) for other sizes."
    ),
    usual_models=("multiset",),
    own_sets={
        "quick": ("multiset-quick",),
        "standard": ("multiset-quick", "multiset"),
        "full": ("multiset-quick", "multiset"),
    },
    kinds=(*KINDS, DEPENDENT_GAUSSIAN),
)
