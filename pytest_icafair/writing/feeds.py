"""The ways in which a target may want its data."""

import itertools
import re
from dataclasses import dataclass

_WHITENING = (
    "centred = X - X.mean(axis=1, keepdims=True, dtype=float)",
    "U, s, _ = np.linalg.svd(centred, full_matrices=False)",
    "K = (U[:, :n_sources] / s[:n_sources]).T * np.sqrt(X.shape[1])",
    "white = K @ centred",
)
_BLOCKS = ("matrices = np.array([np.cov(each) for each in np.array_split(white, 10, 1)])",)
_LAGS = (
    "matrices = np.array([white[:, k:] @ white[:, :-k].T for k in range(1, 13)])",
    "matrices = (matrices + matrices.transpose(0, 2, 1)) / (2 * X.shape[1])",
)


@dataclass(frozen=True, kw_only=True)
class Feed:
    # Completes "it takes".
    description: str
    # The expression that the target is given, and the lines that prepare it.
    data: str = "X"
    lines: tuple[str, ...] = ()
    # The probe problems that it is tried on: "signals", "room" or "datasets".
    problem: str = "signals"
    # The adapter of ours that the function is wrapped in, with its arguments.
    wrapper: str | None = None
    axes: str = "channels, samples"
    # The one kind of source that its matrices tell apart. None if it passes the signals on.
    kind: str | None = None
    # A docstring that matches this makes it likelier.
    hint: str = ""

    @property
    def is_whitened(self) -> bool:
        """Whether the target sees ``K @ X``, so that its matrices must be multiplied by ``K``."""
        return bool(self.lines)

    @property
    def n_iterations(self) -> int:
        """For a target with no default. An iteration on an STFT costs more, and fewer will do."""
        return 30 if self.problem == "room" else 200

    @property
    def is_plain(self) -> bool:
        return not (self.lines or self.wrapper)


_CHANNELS = r"(n_?)?(chan|feat|sens|sig|mix|var|dim|comp|sour)\w*"
_SAMPLES = r"(n_?)?(samp|time|obs|point)\w*"
_CHANNELS_FIRST = rf"{_CHANNELS} *(,|x|by) *{_SAMPLES}"
_SAMPLES_FIRST = rf"{_SAMPLES} *(,|x|by) *{_CHANNELS}"
_WHITE = r"(pre-?)?whitened|sphered"


def _stft_feeds() -> list[Feed]:
    words = {"bins": r"(freq|bin)", "channels": r"(chan|mic|src|sour)", "frames": r"(frame|time)"}
    return [
        Feed(
            description=f"an STFT of ({', '.join(order)})",
            problem="room",
            wrapper="time_frequency",
            axes=", ".join(order),
            hint=r"\w*, *\w*".join(words[axis] for axis in order),
        )
        for order in itertools.permutations(words)
    ]


def _dataset_feeds() -> list[Feed]:
    datasets = r"(n_?)?(data ?sets|groups|views|subjects)"
    hints = {
        "datasets, channels, samples": rf"{datasets}, *{_CHANNELS_FIRST}",
        # Papers on IVA write the sizes as N x T x K.
        "channels, samples, datasets": rf"{_CHANNELS_FIRST}, *{datasets}|\bn x t x k\b",
        "datasets, samples, channels": rf"{datasets}, *{_SAMPLES_FIRST}",
    }
    return [
        Feed(
            description=f"several data sets, as ({axes})",
            problem="datasets",
            wrapper="multiset",
            axes=axes,
            hint=hint,
        )
        for axes, hint in hints.items()
    ]


FEEDS = (
    Feed(description="(channels, samples)", hint=_CHANNELS_FIRST),
    Feed(
        description="(samples, channels)", data="X.T", axes="samples, channels", hint=_SAMPLES_FIRST
    ),
    Feed(
        description="whitened (channels, samples)",
        data="white",
        lines=_WHITENING,
        hint=_CHANNELS_FIRST,
    ),
    Feed(
        description="whitened (samples, channels)",
        data="white.T",
        lines=_WHITENING,
        axes="samples, channels",
        hint=_SAMPLES_FIRST,
    ),
    *_stft_feeds(),
    Feed(
        description="a stack of block covariances",
        data="matrices",
        lines=_WHITENING + _BLOCKS,
        kind="non-stationary",
    ),
    Feed(
        description="a stack of lagged covariances",
        data="matrices",
        lines=_WHITENING + _LAGS,
        kind="coloured",
    ),
    Feed(
        description="block covariances, stacked along the last axis",
        data="matrices.T",
        lines=_WHITENING + _BLOCKS,
        kind="non-stationary",
    ),
    *_dataset_feeds(),
)


def likeliest_first(data_doc: str, *, is_estimator: bool) -> list[Feed]:
    """``data_doc`` is what the docstring says of the data. The wrong way round can be slow."""
    text = data_doc.lower()
    wants_white = re.search(_WHITE, text) is not None

    def rank(feed: Feed) -> tuple[bool, ...]:
        is_white_signals = feed.data.startswith("white")
        return (
            # Last, since a method for signals may take matrices too, and separate by accident.
            feed.kind is not None,
            re.search(feed.hint, text) is None,
            not (is_white_signals if wants_white else feed.is_plain),
            is_estimator and feed.axes == "channels, samples",
        )

    return sorted(FEEDS, key=rank)
