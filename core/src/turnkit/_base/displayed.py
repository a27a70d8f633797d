"""Lets a result show itself in a notebook."""

import importlib


class Displayed:
    """A base class for results that `turnkit.show` can turn into HTML."""

    __slots__ = ()

    def _repr_html_(self) -> str:
        """Return the HTML for a notebook.

        Jupyter asks the value itself, and so this is the one call from a lower layer to a higher.
        """
        return str(importlib.import_module("turnkit").show(self)._repr_html_())
