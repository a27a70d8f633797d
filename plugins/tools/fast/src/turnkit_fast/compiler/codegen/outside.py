"""How a function under `turnkit.compiled` reaches its variables, and calls back into Python.

Such code keeps Python's global interpreter lock while it runs, as Python code would. So it may
call Python's objects directly, through the C API.
"""

from typing import Any

from turnkit_fast.compiler.errors import INTERRUPTED
from turnkit_fast.compiler.ir.builder import Builder
from turnkit_fast.compiler.ir.values import Value
from turnkit_fast.compiler.typesystem.surroundings import Variables
from turnkit_fast.compiler.typesystem.types import Object, SiteTypes

REACHES_OUTSIDE = "<reaches outside>"
"""Flags a specialization that is not pure, since it or one of its callees uses this module."""


def field_for(b: Builder, holder: Any, name: str) -> str | None:
    """Return the field of `Variables` for a name in a namespace, or None if it is a constant."""
    surroundings = b.program.surroundings
    return surroundings.fields.get((id(holder), name)) if surroundings else None


def site(b: Builder) -> SiteTypes:
    """Return the site of the `Variables`. In `Builder.changed`, it stands for all outside."""
    return b.program.global_sites[Variables]


def note_use(b: Builder) -> None:
    """Note that the code here depends on more than its arguments, or has a side effect."""
    b.changed.add(site(b))
    b.set_flag(b.outermost.frame.site, REACHES_OUTSIDE)


def variables(b: Builder) -> Value:
    """Return the object whose fields are the variables."""
    note_use(b)
    return Value(Object(Variables, site(b)), b.load("ptr", b.context_field("variables")))


def call_python(b: Builder, service: int, argument: str | None, result_type: str = "void") -> str:
    """Call a service, perhaps with an int. Return its result as a `double` or an `i64`.

    If it raises an exception, the code stops, and the exception reaches whoever called the code.
    """
    services = b.load("ptr", b.context_field("services"))
    function = b.load("ptr", b.offset(services, service, 8))
    if argument is None:
        answer = b.call_external("ptr", "PyObject_CallNoArgs", f"ptr {function}")
    else:
        number = b.call_external("ptr", "PyLong_FromLongLong", f"i64 {argument}")
        b.guard(b.emit(f"icmp ne ptr {number}, null"), INTERRUPTED)
        answer = b.call_external("ptr", "PyObject_CallOneArg", f"ptr {function}", f"ptr {number}")
        b.call_external("void", "Py_DecRef", f"ptr {number}")
    b.guard(b.emit(f"icmp ne ptr {answer}, null"), INTERRUPTED)
    result = ""
    if result_type != "void":
        reader = "PyFloat_AsDouble" if result_type == "double" else "PyLong_AsLongLong"
        result = b.call_external(result_type, reader, f"ptr {answer}")
    b.call_external("void", "Py_DecRef", f"ptr {answer}")
    return result
