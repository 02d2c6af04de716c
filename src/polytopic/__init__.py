"""Topic models by geometry: topics are the vertices of a polytope that holds the documents."""

import lazy_loader

from polytopic._runtime.cache import ensure_kernel_cache

ensure_kernel_cache()

# The public names are in __init__.pyi. They are imported on first use, since scikit-learn and Numba take seconds.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
