"""Takes apart the values of Python's and numpy's classes that the compiler holds as records.

Their insides are hidden in C, so each class is given fields here. Its methods are in the library.
numpy is never imported here. If a value is one of numpy's, then the author has imported it.
"""

import re
import sys
from collections.abc import Callable
from typing import Any, NamedTuple

NUMPYS_NUMBERS = (
    *("bool", "float64"),
    *("int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64"),
)
"""The names of the classes of numpy's numbers that can be compiled."""


class Form(NamedTuple):
    """The fields of one class."""

    names: tuple[str, ...]
    parts: Callable[[Any], tuple[Any, ...]]
    assemble: Callable[..., Any]
    """Makes a value from its class and its parts."""
    is_record: bool
    """Is a value nothing more than its parts, which never change?"""


def form_of(cls: type) -> Form | None:
    """Return the form of a class, or None if it is none of these."""
    if cls.__module__ == "numpy":
        if cls.__name__ == "ndarray":
            return _ARRAY
        return _NUMBER if cls.__name__ in NUMPYS_NUMBERS else None
    return _FORMS.get(cls)


def is_numpys_number(cls: type) -> bool:
    return form_of(cls) is _NUMBER


def is_array_class(cls: type) -> bool:
    return form_of(cls) is _ARRAY


def is_sliced_by_its_method(cls: type) -> bool:
    """Does the library's `__getitem__` for this class take a slice too?"""
    return cls in (bytes, bytearray) or cls.__module__.startswith("numpy")


def is_array(value: Any) -> bool:
    """Is this an array that compiled code can read? It has no nan, which that code never holds."""
    if not is_array_class(type(value)) or not is_numpys_number(value.dtype.type):
        return False
    return bool(value.ndim > 0 and value.dtype.isnative and (value == value).all())


def numpys_classes() -> list[type]:
    """Return numpy's classes that can be compiled. There are none unless numpy 2 is imported."""
    numpy = sys.modules.get("numpy")
    if numpy is None or numpy.__version__.startswith("1."):
        return []
    return [getattr(numpy, name) for name in (*NUMPYS_NUMBERS, "ndarray")]


def strides_of(shape: tuple[int, ...]) -> tuple[int, ...]:
    """Return the steps along each axis, for items that lie row by row. It is compiled too."""
    if len(shape) <= 1:
        return (1,) * len(shape)
    later = strides_of(shape[1:])
    return (shape[1] * later[0],) + later


def _parts_of_array(array: Any) -> tuple[Any, ...]:
    """Return the fields of a copy. Its items are a tuple, so that nothing can change them."""
    items = tuple(array.ravel().tolist())
    return items, 0, array.shape, strides_of(array.shape), array.dtype.type, False


def _array(
    cls: type, items: Any, start: int, shape: Any, strides: Any, item_class: type, _: bool
) -> Any:
    return sys.modules["numpy"].array(items, dtype=item_class).reshape(shape)


def _never(*parts: Any) -> Any:
    raise TypeError("Only compiled code makes these.")


_NUMBER = Form(("_value",), lambda number: (number.item(),), lambda cls, value: cls(value), True)
_BYTES = Form(("_items",), lambda data: (tuple(data),), lambda cls, items: cls(items), True)
_ARRAY = Form(
    ("_items", "_start", "shape", "_strides", "_item_class", "_lies_as_in_numpy"),
    _parts_of_array,
    _array,
    is_record=False,
)
_FORMS: dict[type, Form] = {
    bytes: _BYTES,
    bytearray: _BYTES._replace(is_record=False),
    re.Match: Form(("string", "_marks", "_names"), _never, _never, is_record=False),
}
