"""Speech-like and music-like signals, so that draws are unlimited and nothing is downloaded."""

import numpy as np

from ..metrics.arrays import Array

# The range of each formant's frequency, and its bandwidth, in Hz.
_FORMANTS = ((300, 800, 70), (900, 2200, 110), (2300, 3200, 170))
# A recording is never digitally silent: its room is heard about 60 dB down.
_ROOM_NOISE = 1e-3
# Syllables are up to this much louder or softer. With less, methods that rely on a changing
# variance do several dB worse than on recorded speech.
_STRESS_DB = 7.5
_WAVETABLE_SIZE = 1024


def speech(n_samples: int, sample_rate: int, rng: np.random.Generator) -> Array:
    """Syllables of 80 to 250 ms: gliding pulse trains through three formants, or noise bursts."""
    signal = _ROOM_NOISE * rng.standard_normal(n_samples)
    voice = rng.uniform(90, 240)
    start = -int(rng.uniform(0, 0.08) * sample_rate)
    while start < n_samples:
        length = int(rng.uniform(0.08, 0.25) * sample_rate)
        if rng.random() < 0.2:
            sound = 0.2 * _fricative(length, sample_rate, rng)
        else:
            sound = _vowel(length, voice, sample_rate, rng)
        stress = 10 ** (rng.uniform(-_STRESS_DB, _STRESS_DB) / 20)
        _add(signal, start, stress * np.hanning(length) ** 0.5 * sound)
        start += length + int(rng.exponential(0.03) * sample_rate)
    return signal


def unvoiced_speech(n_samples: int, sample_rate: int, rng: np.random.Generator) -> Array:
    """The syllables of ``speech``, as noise with one spectrum that falls above 500 Hz."""
    power = speech(n_samples, sample_rate, rng) ** 2
    smoothing = np.hanning(int(0.02 * sample_rate))
    envelope = np.sqrt(np.convolve(power, smoothing)[len(smoothing) // 2 :][:n_samples])
    tilt = (1 + (np.fft.rfftfreq(n_samples, 1 / sample_rate) / 500) ** 2) ** -0.25
    return np.asarray(
        envelope * np.fft.irfft(np.fft.rfft(rng.standard_normal(n_samples)) * tilt, n_samples)
    )


def music(n_samples: int, sample_rate: int, rng: np.random.Generator) -> Array:
    """One instrument playing overlapping notes, each a harmonic tone that dies away."""
    signal = _ROOM_NOISE * rng.standard_normal(n_samples)
    tonic, beat, decay = rng.uniform(110, 440), rng.uniform(0.12, 0.3), rng.uniform(0.08, 0.3)
    harmonics = np.arange(1, 25)
    timbre = rng.uniform(0.3, 1, len(harmonics)) / harmonics ** rng.uniform(0.8, 1.6)
    time = np.arange(int(4 * decay * sample_rate)) / sample_rate
    envelope = np.minimum(time / 0.01, 1) * (np.exp(-time / decay) - np.exp(-4))
    start = -int(rng.uniform(0, beat) * sample_rate)
    while start < n_samples:
        pitch = tonic * 2 ** (rng.choice([0, 2, 4, 5, 7, 9, 11, 12]) / 12)
        audible = timbre * (harmonics * pitch < 0.45 * sample_rate)
        partials = np.append(0, audible * np.exp(2j * np.pi * rng.random(len(harmonics))))
        cycle = np.fft.irfft(partials, _WAVETABLE_SIZE)
        vibrato = 0.004 * np.sin(2 * np.pi * 5.5 * time) / (2 * np.pi * 5.5)
        position = (pitch * (time + vibrato) % 1) * _WAVETABLE_SIZE
        tone = np.interp(position, range(_WAVETABLE_SIZE + 1), np.append(cycle, cycle[0]))
        breath = 0.03 * rng.standard_normal(len(time))
        _add(signal, start, rng.uniform(0.4, 1.6) * envelope * (tone / cycle.std() + breath))
        start += int(beat * rng.choice([1, 1, 2]) * sample_rate)
    return signal


def resonator(n_samples: int, frequency: float, bandwidth: float) -> Array:
    """A two-pole filter's response at each bin of a real FFT. Both are in cycles per sample."""
    return _two_poles(_unit_delay(n_samples), frequency, bandwidth)


def _unit_delay(n_samples: int) -> Array:
    return np.exp(-2j * np.pi * np.fft.rfftfreq(n_samples))


def _two_poles(delay: Array, frequency: float, bandwidth: float) -> Array:
    radius = np.exp(-np.pi * bandwidth)
    feedback = delay * (radius**2 * delay - 2 * radius * np.cos(2 * np.pi * frequency))
    return np.asarray(1 / (1 + feedback))


def _vowel(length: int, voice: float, sample_rate: int, rng: np.random.Generator) -> Array:
    pitch = voice * np.linspace(rng.uniform(0.85, 1.15), rng.uniform(0.85, 1.15), length)
    pulses = np.diff(np.floor(np.cumsum(pitch / sample_rate)), prepend=-1)
    formants = [(rng.uniform(low, high), width) for low, high, width in _FORMANTS]
    return _filtered(pulses - pulses.mean(), formants, sample_rate)


def _fricative(length: int, sample_rate: int, rng: np.random.Generator) -> Array:
    centre = min(rng.uniform(2500, 6000), 0.4 * sample_rate)
    return _filtered(rng.standard_normal(length), [(centre, 1500)], sample_rate)


def _filtered(excitation: Array, formants: list[tuple[float, int]], sample_rate: int) -> Array:
    # By FFT, because importing scipy.signal for lfilter takes longer than a whole MP3 scenario.
    size = -(-len(excitation) // 512) * 512
    spectrum, delay = np.fft.rfft(excitation, size), _unit_delay(size)
    for frequency, bandwidth in formants:
        spectrum *= _two_poles(delay, frequency / sample_rate, bandwidth / sample_rate)
    sound = np.fft.irfft(spectrum, size)[: len(excitation)]
    return np.asarray(sound / sound.std())


def _add(signal: Array, start: int, sound: Array) -> None:
    """Add whatever part of ``sound``, placed at ``start``, falls inside ``signal``."""
    heard = sound[max(-start, 0) : len(signal) - start]
    signal[max(start, 0) :][: len(heard)] += heard
