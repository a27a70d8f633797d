"""How a function under `turnkit.compiled` reaches its variables, and calls back into Python.

Such code begins with Python's global interpreter lock, and gives it up once it has run for a
while, so that other threads can work. It takes the lock again to call Python through the C API.
"""

from typing import Any

from turnkit_fast.compiler.errors import INTERRUPTED
from turnkit_fast.compiler.ir.builder import Builder
from turnkit_fast.compiler.ir.values import Value
from turnkit_fast.compiler.runtime import offset_of
from turnkit_fast.compiler.typesystem.surroundings import Variables
from turnkit_fast.compiler.typesystem.types import Object, SiteTypes

REACHES_OUTSIDE = "<reaches outside>"
"""Flags a specialization that is not pure, since it or one of its callees uses this module."""


TAKE_LOCK = f"""declare void @PyEval_RestoreThread(ptr)
define internal void @take_lock(ptr %context) {{
%field = getelementptr i8, ptr %context, i64 {offset_of("thread")}
%thread = load ptr, ptr %field
%has_lock = icmp eq ptr %thread, null
br i1 %has_lock, label %done, label %take
take:
call void @PyEval_RestoreThread(ptr %thread)
store ptr null, ptr %field
br label %done
done:
ret void
}}"""
"""An LLVM function that takes Python's lock, unless the code has it already."""


def release_lock(b: Builder) -> None:
    """Give up Python's lock. The code must have it, as it does after `call_python`."""
    b.store("ptr", b.call_external("ptr", "PyEval_SaveThread"), b.context_field("thread"))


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


def call_python(
    b: Builder, service: int | str, argument: str | None, result_type: str = "void"
) -> str:
    """Call a service, perhaps with an int. Return its result as a `double` or an `i64`.

    If it raises an exception, the code stops, and the exception reaches whoever called the code.
    """
    b.emit_void("call void @take_lock(ptr %context)")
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
