"""Project files: a study with its coordinates and view, to be reopened with the same numbers.

The format is in docs/project-format.md.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
