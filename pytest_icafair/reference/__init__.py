"""Sound separators to compare with. Each takes (channels, samples) and returns the unmixing."""

from ._auxiva import auxiva
from ._efica import efica
from ._jade import jade
from ._libraries import extended_infomax, fastica
from ._pham_cardoso import pham_cardoso

__all__ = ["auxiva", "efica", "extended_infomax", "fastica", "jade", "pham_cardoso"]
