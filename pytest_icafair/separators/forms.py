"""The forms in which separators take their data."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any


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


SIGNALS = Form("a separator of signals", easy_scenario="contract-stops")
STFT = Form(
    "a time-frequency separator",
    easy_scenario="room-2-sources",
    model="convolutive",
    scenario_file="rooms",
    fuzz_bounds={"rooms": True},
)
