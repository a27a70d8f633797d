"""Lets a result show itself in a notebook."""

import importlib


class Displayed:
    __slots__ = ()

    def _repr_html_(self) -> str:
        """Jupyter asks the value, and so this is the one call from a lower layer to a higher."""
        return str(importlib.import_module("turnkit").show(self)._repr_html_())
