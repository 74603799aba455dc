"""Real lossy coding, in memory and sample-aligned."""

import functools
import io
import re
from types import ModuleType
from typing import Literal, TypeAlias, get_args

import numpy as np
import soundfile
from numpy.typing import ArrayLike

from .._validation import BadInput, MissingExtra, import_extra, number, one_of, whole_number
from ..metrics.arrays import Array, as_array

Codec: TypeAlias = Literal["mp3", "opus"]
Mode: TypeAlias = Literal["joint", "dual", "stereo"]

CODECS: tuple[Codec, ...] = get_args(Codec)
MODES: tuple[Mode, ...] = get_args(Mode)
PEAK = 0.9

_MPEG_2 = (8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160)
_MPEG_1 = (32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320)
MP3_KBPS: dict[int, tuple[int, ...]] = {
    **dict.fromkeys((8000, 11025, 12000), _MPEG_2[:8]),
    **dict.fromkeys((16000, 22050, 24000), _MPEG_2),
    **dict.fromkeys((32000, 44100, 48000), _MPEG_1),
}
_OPUS_RATES = (8000, 12000, 16000, 24000, 48000)
_OPUS_KBPS_PER_CHANNEL = (6, 256)
# The encoder's and decoder's delays together. The decoder removes them only if the stream has a
# gapless header, and frames at low bit rates are too small to hold one.
_MP3_DELAY = 1105
_SUBTYPES = {"mp3": "MPEG_LAYER_III", "opus": "OPUS"}
# The codecs extra requires an older version than this, but PyAV may be installed without the extra.
_PYAV_WITH_ANOTHER_ENCODER = (18, 1, 1)


def mp3_roundtrip(signals: ArrayLike, sample_rate: int, kbps: int, mode: Mode = "joint") -> Array:
    """Encode audio as MP3 at exactly ``kbps``, and decode it with no lag.

    Parameters
    ----------
    signals : array_like of shape (channels, samples) or (samples,)
        Real audio. Signals above full scale, 1, are coded at a peak of 0.9 and scaled back.
    sample_rate : int
        One of MP3's rates, from 8,000 to 48,000 Hz.
    kbps : int
        The bit rate of all channels together. One that MP3 does not have is refused.
    mode : {"joint", "dual", "stereo"}, default "joint"
        "joint" lets LAME choose mid/side or left/right for each frame. "stereo" is always
        left/right, and needs the ``codecs`` extra. "dual" codes each of any number of channels
        alone, at an equal share of the rate.

    Returns
    -------
    ndarray of the shape of ``signals``
        The decoded audio, aligned with the input sample for sample.

    Examples
    --------
    >>> import numpy as np
    >>> tone = 0.5 * np.sin(0.1 * np.arange(8000))
    >>> decoded = mp3_roundtrip(tone, 22050, 64)
    >>> decoded.shape, bool(np.corrcoef(tone, decoded)[0, 1] > 0.99)
    ((8000,), True)
    """
    if np.ndim(signals) == 1:
        return mp3_roundtrip(np.asarray(signals)[None], sample_rate, kbps, mode)[0, ...]
    return roundtrip(signals, sample_rate, kbps, mode, "mp3")


def roundtrip(signals: ArrayLike, sample_rate: int, kbps: float, mode: str, codec: str) -> Array:
    channels = as_array("signals", signals, "channels, samples", finite=False)
    if len(channels) > channels.shape[1] or np.iscomplexobj(channels):
        raise BadInput(f"signals must be real, of (channels, samples), not {channels.shape}.")
    check_coding(codec, len(channels), sample_rate, kbps, mode)
    # LAME aborts the whole process on NaN, infinity or a huge amplitude.
    peak = np.maximum(channels.max(), -channels.min())
    if not np.isfinite(peak):
        raise BadInput("signals hold NaN or infinity, which cannot be encoded.")
    if peak > 1:
        return np.asarray(
            roundtrip(channels / peak * PEAK, sample_rate, kbps, mode, codec) / PEAK * peak
        )
    if mode == "dual":
        share = kbps / len(channels)
        return np.vstack([roundtrip([row], sample_rate, share, "joint", codec) for row in channels])
    decoded, _ = soundfile.read(
        io.BytesIO(encode(channels, int(sample_rate), kbps, mode, codec)), always_2d=True
    )
    n_samples = channels.shape[1]
    delay = 0 if len(decoded) == n_samples else _MP3_DELAY
    return np.ascontiguousarray(decoded[delay : delay + n_samples].T)


def check_coding(codec: str, n_channels: int, sample_rate: int, kbps: float, mode: str) -> None:
    """Refuse settings that an encoder would silently change."""
    one_of("mode", mode, MODES)
    rates = MP3_KBPS if one_of("codec", codec, CODECS) == "mp3" else _OPUS_RATES
    if whole_number("sample_rate", sample_rate) not in rates:
        raise BadInput(f"sample_rate must be one of {list(rates)} for {codec}, not {sample_rate}.")
    if codec == "opus":
        if mode == "stereo":
            raise BadInput("Opus has no forced stereo. Use mode='joint' or mode='dual'.")
        whole_number("The number of channels for Opus", n_channels, 1, 255)
        low, high = (limit * n_channels for limit in _OPUS_KBPS_PER_CHANNEL)
        number(f"kbps for {n_channels} channels of Opus", kbps, low, high)
        return
    if n_channels > 2 and mode != "dual":
        raise BadInput(f"MP3 holds 2 channels at most. For {n_channels}, use mode='dual'.")
    streams = n_channels if mode == "dual" else 1
    legal = [rate * streams for rate in MP3_KBPS[sample_rate]]
    if number("kbps", kbps) not in legal:
        shared = f", shared by {streams} channels" if streams > 1 else ""
        raise BadInput(
            f"kbps cannot be {kbps:g} for MP3 at {sample_rate} Hz{shared}. The nearest legal rate "
            f"is {min(legal, key=lambda rate: abs(rate - kbps))}, of {legal}."
        )


def encode(channels: Array, sample_rate: int, kbps: float, mode: str, codec: str) -> bytes:
    """One stream, for settings that ``check_coding`` allows."""
    # PyAV encodes forced stereo, but libsndfile is still needed to decode it.
    if _SUBTYPES[codec] not in soundfile.available_subtypes():
        raise MissingExtra(
            f"This libsndfile ({soundfile.__libsndfile_version__}) was built without {codec}. "
            "The one in soundfile's wheels has it: "
            "pip install --force-reinstall --no-deps --only-binary=soundfile soundfile"
        )
    if mode == "stereo":
        return _encode_forced_stereo(channels, sample_rate, int(kbps))
    # libsndfile takes a bit rate only as a place between the codec's highest and lowest.
    if codec == "opus":
        low, high = _OPUS_KBPS_PER_CHANNEL
        kbps, settings = kbps / len(channels), {"format": "OGG", "subtype": _SUBTYPES[codec]}
    else:
        low, *_, high = MP3_KBPS[sample_rate]
        settings = {"format": "MP3", "bitrate_mode": "CONSTANT"}
    level = min((high - kbps) / (high - low), 0.9999)  # it refuses exactly 1
    stream = io.BytesIO()
    soundfile.write(stream, channels.T, sample_rate, compression_level=level, **settings)
    return stream.getvalue()


@functools.cache
def encoder_name(codec: str, mode: str) -> str:
    """The encoder's name and version, as it signs its own streams."""
    stream = encode(np.zeros((2, 4800)), 24000, 160, mode, codec)
    signature = re.search(rb"(LAME|libopus) ?(\d+\.\d+(?:\.\d+)?)", stream)
    return b" ".join(signature.groups()).decode() if signature else f"an unsigned {codec} encoder"


def _encode_forced_stereo(channels: Array, sample_rate: int, kbps: int) -> bytes:
    av = _import_pyav()
    layout = "stereo" if len(channels) == 2 else "mono"
    encoder = av.CodecContext.create("libmp3lame", "w")
    encoder.sample_rate, encoder.layout, encoder.format = sample_rate, layout, "fltp"
    encoder.bit_rate = 1000 * kbps
    encoder.options = {"joint_stereo": "0"}
    frame = av.AudioFrame.from_ndarray(np.ascontiguousarray(channels, np.float32), "fltp", layout)
    frame.sample_rate = sample_rate
    return b"".join(bytes(packet) for packet in [*encoder.encode(frame), *encoder.encode(None)])


def _import_pyav() -> ModuleType:
    av = import_extra("av", "codecs", "mode='stereo'")
    if tuple(map(int, re.findall(r"\d+", av.__version__))) >= _PYAV_WITH_ANOTHER_ENCODER:
        raise MissingExtra(
            f"mode='stereo' needs LAME 3.100, but PyAV {av.__version__} has another encoder, "
            "which gives other scores. For a PyAV that fits: pip install 'pytest-icafair[codecs]'"
        )
    return av
