"""Tell whether an ICA implementation really separates.

pytest loads this package in every run, so each name is imported only when it is first used.
The public names are listed in ``__init__.pyi``.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
