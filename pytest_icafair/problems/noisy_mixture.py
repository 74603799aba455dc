"""The public function that draws one noisy problem, real or complex."""

from numpy.typing import ArrayLike

from ..mixtures.matrices import Construction
from ..mixtures.mixture import Mixture, Rng, Targets
from ..mixtures.noise import NoiseName
from ..mixtures.recordings import Audio
from ..mixtures.sources import SourceChoice
from .complex import Complex
from .noisy import Noisy


def noisy_mixture(
    n_sources: int | None = None,
    n_samples: int | None = None,
    *,
    sigma: float | None = None,
    snr_db: float | None = None,
    noise: NoiseName | ArrayLike = Noisy.noise,
    sources: SourceChoice = Noisy.sources,
    audio: Audio = None,
    mixing: Construction | ArrayLike = Noisy.mixing,
    n_channels: int | None = None,
    condition: float | None = None,
    alpha: float | None = None,
    level_db: float | None = None,
    complex: bool = False,
    targets: Targets = None,
    rng: Rng = None,
) -> Mixture:
    """Mix unit-variance sources and add Gaussian noise.

    Parameters
    ----------
    n_sources : int, optional
        The number of sources. The default is 4, unless ``sources`` or ``mixing`` sets it.
    n_samples : int, optional
        The number of samples. The default is 5,000, unless ``sources`` is an array.
    sigma : float, optional
        The standard deviation of the noise. The default is 0.1, and 0 means no noise.
    snr_db : float, optional
        The signal-to-noise ratio 1/σ² in dB. Give it in place of ``sigma``.
    noise : {"white", "correlated", "source"} or array of shape (channels, channels)
        The kind of noise. The default is "white". "correlated" noise is correlated between the
        channels, and "source" noise is added before mixing. An array is the covariance of the
        noise, and cannot go with ``sigma`` or ``snr_db``.
    sources : str, float, list of those, or array of shape (sources, samples)
        What the sources are: a name such as "laplace", "bpsk" or "speech", or the shape of a
        generalised Gaussian (1 is Laplace, 2 is Gaussian). A list gives one for each source, and
        an array holds your own signals. The default is "super-gaussian".
    audio : path or list of paths, optional
        Recordings to use in place of ``sources``.
    mixing : {"fair", "recipe", "symmetric"} or array of shape (channels, sources)
        The mixing matrix. "fair" is random, and gives equally loud sources the same SINR bound.
        "recipe" is the inverse of a random matrix with rows of norm 1. "symmetric" has 1 on the
        diagonal and ``alpha`` elsewhere. An array is your own matrix. The default is "fair".
    n_channels : int, optional
        The number of channels. The default is the number of sources.
    condition : float, optional
        The condition number of a "fair" matrix, which is 5 by default. For a "recipe" matrix it is
        an upper limit, which is 100 by default.
    alpha : float, optional
        The off-diagonal entries of the "symmetric" matrix. The default is 0.5.
    level_db : float, optional
        How many dB quieter the last source is than the first. The default is 6 for two sources
        with a generated matrix, and otherwise 0.
    complex : bool, default False
        Make the sources, the mixing and the noise complex. ``sources`` may then be "qpsk" or
        "16-qam", and arrays of your own may be complex.
    targets : list of int, optional
        The indices of the sources to judge. The other sources count as noise. With ``targets``,
        there may be fewer channels than sources.
    rng : int or numpy.random.Generator, optional
        A seed or a random generator. By default, each call gives a different result.

    Returns
    -------
    Mixture
        Its ``X`` has the shape (channels, samples).

    Examples
    --------
    >>> noisy_mixture(3, 2000, sigma=0.2, n_channels=5, rng=0)
    <Mixture of 3 super-gaussian sources in 5 channels, 2,000 samples, σ = 0.2>
    """
    keys = dict(locals())
    problem = Complex if keys.pop("complex") else Noisy
    return problem.mixture(**keys).of(targets)
