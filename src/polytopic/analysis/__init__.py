"""From a user's documents to topics that they can read. The command line is a thin layer over this."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
