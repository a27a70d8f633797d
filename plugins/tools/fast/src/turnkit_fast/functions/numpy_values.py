"""Turns numpy's arrays and numbers into the classes of `library/arrays.py`, and back.

numpy is never imported here. If a value is one of numpy's, then the author has imported it.
"""

import sys
from typing import Any

from turnkit_fast.compiler.library import arrays

_NAMES = {arrays.Bool: "bool_", arrays.Float64: "float64", arrays.Int64: "int64"}
CLASSES = (arrays.Array, *_NAMES)


def is_array(value: Any) -> bool:
    """Is this an array that compiled code can read? It has no nan, which that code never holds."""
    numpy = sys.modules.get("numpy")
    if numpy is None or type(value) is not numpy.ndarray:
        return False
    return (
        value.dtype.name in ("float64", "int64") and value.ndim > 0 and not numpy.isnan(value).any()
    )


def fields_of(array: Any) -> dict[str, Any]:
    """Return the fields of an array's `arrays.Array`, in the order of their names."""
    return {"_items": tuple(array.ravel().tolist()), "_start": 0, "shape": array.shape}


def as_passed(value: Any) -> Any:
    """Return one of numpy's numbers as a record. Any other value stays as it is."""
    cls = type(value)
    if cls.__module__ == "numpy" and cls.__name__ in arrays.ITEMS:
        return arrays.ITEMS[cls.__name__](value.item())
    return value


def class_as_passed(thing: Any) -> type:
    """Return the class that compiled code has for a list, a dict, an instance or an array."""
    return arrays.Array if type(thing).__module__ == "numpy" else type(thing)


def numpys_class(cls: type) -> Any:
    """Return numpy's class for a record that `as_passed` makes, or None for any other class."""
    return getattr(sys.modules["numpy"], _NAMES[cls]) if cls in _NAMES else None
