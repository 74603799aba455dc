"""``Scenario``: the keys that describe a problem, a threshold, a contract and a stopping rule."""

import dataclasses
import json
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, NamedTuple

import numpy as np

from .._validation import BadInput, whole_number
from ..domains.base import Domain
from ..mixtures.codecs import Codec, Mode
from ..mixtures.matrices import Construction
from ..mixtures.noise import NoiseName
from ..mixtures.sources import KINDS, SourceName
from ..problems.base import Problem
from ..problems.coded import Coded, Stage
from ..problems.complex import Complex
from ..problems.eeg import Eeg
from ..problems.mixed_sources import MixedSources
from ..problems.multiset import Multiset
from ..problems.noisy import Noisy
from ..problems.online import Stream
from ..problems.own import Draw, Own
from ..problems.room import Room
from ..scoring.thresholds import MinMer, ScoreOnly, Threshold
from .keys import checked

Matrix = Sequence[Sequence[float]]


class Sweep(NamedTuple):
    name: str
    values: dict[str, Any]


# Stands for the first kind of source that the separator declares.
DECLARED = "declared"

_VERDICT_KEYS = ("fraction", "min_mer_db", "min_bin_mer_db", "pass_rate", "repeat", "contract")


def _selects(problem: type[Problem]) -> Any:
    """Register a kind of problem, by the key that asks for it."""
    # Out of the hash, because a draw may be any callable.
    return field(default=None, hash=False, metadata={"problem": problem})


@dataclass(frozen=True, kw_only=True, repr=False)
class Scenario:
    """A family of problems, and what a separator must reach on them.

    Parameters
    ----------
    name : str
        The id of the scenario's test. It does not affect the draws.
    kind : {"accuracy", "robustness", "measurement"}
        In an "accuracy" scenario, 90% of the draws should pass. In a "robustness" scenario, 97%
        should pass, the separator must not change its input, and the parts of its answer must
        agree. A "measurement" scores 30 draws with no threshold, and only a crash fails it.
    sources : str, float, or a list of those, optional
        What the sources are: a name such as "laplace", "bpsk" or "speech", or the shape of a
        generalised Gaussian (1 is Laplace, 2 is Gaussian). A list gives one for each source.
        "declared" means the first kind of source that the separator declares.
    n_sources : int, optional
        The number of sources. The default is 4, or 2 for coded audio and rooms.
    n_channels : int, optional
        The number of channels. The default is the number of sources, or 32 for EEG.
    n_samples : int, optional
        The number of samples. The default is 5,000, or 32,768 for coded audio, 4 seconds in a
        room and 40 seconds of EEG.
    mixing : {"fair", "recipe", "symmetric"} or array of shape (channels, sources)
        The mixing matrix. "fair" is random, and gives equally loud sources the same SINR bound.
        "recipe" is the inverse of a random matrix with rows of norm 1. "symmetric" has 1 on the
        diagonal and ``alpha`` elsewhere. An array is your own matrix.
        The default is "fair", or "symmetric" for coded audio.
    condition : float, optional
        The condition number of a "fair" matrix, which is 5 by default. For a "recipe" matrix it is
        an upper limit, which is 100 by default.
    alpha : float, optional
        The off-diagonal entries of the "symmetric" matrix. The default is 0.5.
    level_db : float, optional
        How many dB quieter the last source is than the first.
    sigma : float, optional
        The standard deviation of the noise. The default is 0.1, or 0.01 in a room.
    snr_db : float, optional
        The signal-to-noise ratio 1/σ² in dB. Give it in place of ``sigma``.
    noise : {"white", "correlated", "source"} or array of shape (channels, channels), optional
        The kind of noise. The default is "white". "correlated" noise is correlated between the
        channels, and "source" noise is added before mixing. An array is the noise's covariance.
    complex : bool, optional
        Make the sources, the mixing and the noise complex. The awkward condition "float32" then
        gives complex64.
    kbps : int, optional
        Code the audio at this bit rate, in kilobits per second.
    mode : {"joint", "dual", "stereo"}, optional
        How the channels are coded. "joint" lets the encoder choose mid/side or left/right. "dual"
        codes each channel alone, at an equal share of the bit rate. "stereo" is always left/right.
    coded : {"mixture", "sources"}, optional
        Whether the channels are coded after mixing, which is the default, or each source before.
    codec : {"mp3", "opus"}, optional
        The encoder to use with ``kbps``. The default is "mp3".
    sample_rate : int, optional
        The sample rate in Hz, for coded audio, a room or EEG.
    rt60 : float, optional
        Play the sources in a room whose reverberation falls by 60 dB in this many seconds. Add
        ``kbps`` to code the recording.
    learning : float, optional
        The share of the record, at its start, that is not scored. It makes the problem a stream,
        which needs a ``fraction``, and which ``rt60`` may put in a room.
    change_at : float, optional
        The share of a stream after which its mixing is drawn anew. It is at most ``learning``.
    artefacts : str or list of str, optional
        Generate EEG with these artefacts: any of "blink", "heartbeat", "line", "muscle" and
        "drift". An EEG scenario needs a ``fraction``.
    n_datasets : int, optional
        Draw this many data sets, for a ``multiset`` separator. The scenario needs a ``fraction``.
    draw : function or "module:name", optional
        A problem of your own: it takes a ``numpy.random.Generator`` and returns a ``Mixture``.
    targets : list of int or str, optional
        The sources to judge, by index or label. The rest are interference, in the bound too.
    n_outputs : int, optional
        How many outputs to ask for. The default is one for each source, up to one a channel.
    awkward : str or list of str
        Forms in which real data come, such as "int16", "offset" or "flat-first".
    fraction : float, optional
        The share of its SINR bound that every source must reach. With no threshold, a calibrated
        formula sets one.
    min_mer_db : float, optional
        The lowest mixing error ratio (MER) that passes, in dB. Give it in place of ``fraction``.
    min_bin_mer_db : float, optional
        The lowest MER that passes for a time-frequency separator, in dB.
    pass_rate : float, optional
        The share of draws that should pass, from 0.9 to 1. The default depends on ``kind``.
    trials : int, optional
        A fixed number of draws, in place of the sequential test.
    repeat : bool
        Check that a seed gives the same answer twice.
    contract : str, optional
        A named check to run on each draw, such as "rank" or "reconstruction".
    sweep : tuple, optional
        The entry of a TOML file, and its swept values, that this scenario came from. The plugin
        sets it when it reads the file, so leave it out.

    Examples
    --------
    >>> print(Scenario(name="bits", sources="bpsk", fraction=0.6).to_toml(), end="")
    [[scenario]]
    name = "bits"
    sources = "bpsk"
    fraction = 0.6
    """

    name: str = "scenario"
    kind: Literal["accuracy", "robustness", "measurement"] = "accuracy"

    sources: SourceName | Sequence[SourceName] | None = None
    n_sources: int | None = None
    n_channels: int | None = None
    n_samples: int | None = None
    mixing: Construction | Matrix | None = None
    condition: float | None = None
    alpha: float | None = None
    level_db: float | None = None
    sigma: float | None = None
    snr_db: float | None = None
    noise: NoiseName | Matrix | None = None
    complex: bool | None = _selects(Complex)
    kbps: int | None = _selects(Coded)
    mode: Mode | None = None
    coded: Stage | None = None
    codec: Codec | None = None
    sample_rate: int | None = None
    rt60: float | None = _selects(Room)
    learning: float | None = _selects(Stream)
    change_at: float | None = None
    artefacts: Sequence[str] | None = _selects(Eeg)
    n_datasets: int | None = _selects(Multiset)
    draw: Draw | str | None = _selects(Own)
    targets: Sequence[int | str] | None = None
    n_outputs: int | None = None
    awkward: Sequence[str] = ()

    fraction: float | None = None
    min_mer_db: float | None = None
    min_bin_mer_db: float | None = None
    pass_rate: float | None = None
    trials: int | None = None
    repeat: bool = False
    contract: str | None = None

    # Not a TOML key. The file reader sets it, so that reports can follow the sweep.
    sweep: Sweep | None = field(default=None, compare=False)

    def __post_init__(self) -> None:
        for key in KEYS:
            object.__setattr__(self, key, checked(key, getattr(self, key)))
        if self.sources == DECLARED:
            self.declaring(KINDS)
            return
        if isinstance(self.sources, tuple) and any(map(np.ndim, self.sources)):
            raise BadInput("sources must be names or shapes. A scenario cannot hold signals.")
        if isinstance(self.problem, MixedSources):
            whole_number("n_sources", self.problem.size.n_sources, 2)
        for key in _VERDICT_KEYS:
            if self.kind == "measurement" and getattr(self, key):
                raise BadInput(f"{key} cannot go with a measurement, which has no verdict.")
        if self.fraction is not None and self.min_mer_db is not None:
            raise BadInput("fraction cannot go with min_mer_db. Keep one.")
        self.problem.refuse_if_unsuited([*self.awkward, *self.settings()])
        if self.repeat and self.contract:
            raise BadInput("repeat cannot go with contract. Keep one.")
        if self.kind != "measurement":
            self._usual_threshold()  # raises an error if a threshold is missing

    def declaring(self, kinds: Sequence[str]) -> "Scenario":
        """This scenario for a separator that declares ``kinds``."""
        return dataclasses.replace(self, sources=kinds[0]) if self.sources == DECLARED else self

    def settings(self, keys: Collection[str] | None = None) -> dict[str, Any]:
        """The keys that were given, as JSON and TOML hold them."""
        given = {
            each.name: getattr(self, each.name)
            for each in dataclasses.fields(self)
            if getattr(self, each.name) != each.default and each.name in (keys or KEYS)
        }
        return dict(json.loads(json.dumps(given, default=_import_name)))

    @cached_property
    def parameters(self) -> dict[str, Any]:
        """The settings that decide what is drawn."""
        given = self.settings({*_PROBLEM_KEYS, "awkward", "n_outputs"})
        # Leave out the function's name, which depends on how it is imported.
        return given | {"draw": "own"} if self.draw else given

    @property
    def model(self) -> str:
        """The ``model`` of its mixtures, as far as that is known without drawing one.

        A stream counts as instantaneous, so that ``like`` and ``promises`` add the usual tests.
        """
        return _PROBLEMS.get(self._selector or "", Noisy).usual_model

    @property
    def _selector(self) -> str | None:
        """The key that chooses its kind of problem."""
        return next((key for key in reversed(_PROBLEMS) if getattr(self, key) is not None), None)

    @cached_property
    def problem(self) -> Problem:
        given, selector = self.settings(_PROBLEM_KEYS), self._selector
        kind = _PROBLEMS[selector] if selector else Noisy
        if "targets" not in kind.known_keys():
            given.pop("targets", None)  # any mixture takes them once it is drawn
        for key in sorted(given.keys() - kind.known_keys()):
            if selector:
                raise BadInput(f"{key} cannot go with {selector}.")
            owners = [name for name, other in _PROBLEMS.items() if key in other.known_keys()]
            raise BadInput(f"{key} needs {' or '.join(owners)}.")
        return kind(**given | ({"draw": self.draw} if self.draw else {}))

    @property
    def contract_name(self) -> str | None:
        """The contract that it names. With none, the scenario's kind decides what is checked."""
        return "repeatable" if self.repeat else self.contract

    def threshold(self, domain: Domain) -> Threshold | None:
        """What a separator must reach in this domain. None if the scenario does not say."""
        if self.kind == "measurement":
            return ScoreOnly(by_mer=self.problem.is_measured_by_mer)
        if (level_db := getattr(self, domain.mer_key)) is not None:
            return MinMer(level_db)
        # The thresholds of the user's own problem are meant for the user's own separator.
        if domain.needs_own_threshold and not self.draw:
            return None
        return self._usual_threshold()

    def _usual_threshold(self) -> Threshold | None:
        if self.min_mer_db is not None:
            return MinMer(self.min_mer_db)
        try:
            return self.problem.threshold(self.fraction)
        except BadInput:
            if self.min_bin_mer_db is None or self.fraction is not None:
                raise
            return None  # it is for time-frequency separators only

    def to_toml(self) -> str:
        """The scenario as a file that ``--icafair-scenarios`` reads."""
        settings = ({"name": self.name} | self.settings()).items()
        lines = [f"{key} = {json.dumps(value, ensure_ascii=False)}\n" for key, value in settings]
        return "".join(["[[scenario]]\n", *lines])

    def __repr__(self) -> str:
        settings = ", ".join(f"{key}={value!r}" for key, value in self.settings().items())
        return f"Scenario({settings})"


KEYS = tuple(each.name for each in dataclasses.fields(Scenario) if each.compare)
_PROBLEMS: dict[str, type[Problem]] = {
    each.name: each.metadata["problem"] for each in dataclasses.fields(Scenario) if each.metadata
}
_PROBLEM_KEYS = Noisy.known_keys().union(*(kind.known_keys() for kind in _PROBLEMS.values()))


def _import_name(function: Any) -> str:
    name = getattr(function, "__qualname__", repr(function))
    return f"{getattr(function, '__module__', '')}:{name}"
