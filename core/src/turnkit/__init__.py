"""Turnkit: write a turn-based game's rules once; play it, solve it and rate bots on it.

Everything public is named in `__init__.pyi`, or is in `turnkit.toolkit`, `turnkit.drawing` or
`turnkit.testing`. A name's module is imported when the name is first used, so start-up is quick.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
