"""The primitives by which a function under `turnkit.compiled` calls back into Python."""

import ast

from turnkit_fast.compiler.codegen import dispatch, lists, objects, outside
from turnkit_fast.compiler.errors import ERROR
from turnkit_fast.compiler.intrinsics import writing
from turnkit_fast.compiler.ir.builder import Builder, Observed
from turnkit_fast.compiler.ir.values import NONE, Value, const
from turnkit_fast.compiler.library import outside_primitives
from turnkit_fast.compiler.semantics.intrinsic_table import intrinsic
from turnkit_fast.compiler.typesystem.types import FLOAT, WORD, Int, Symbol


@intrinsic(outside_primitives.ask_float)
def _ask_float(b: Builder, owner: Value, method: Value) -> Value:
    return Value(FLOAT, outside.call_python(b, _service(b, owner, method), None, "double"))


@intrinsic(outside_primitives.ask_int)
def _ask_int(b: Builder, owner: Value, method: Value) -> Value:
    return Value(WORD, outside.call_python(b, _service(b, owner, method), None, "i64"))


def _service(b: Builder, owner: Value, method: Value) -> int:
    _refuse_in_rules(b, method.constant)
    assert b.program.surroundings
    outside.note_use(b)
    return b.program.surroundings.services[id(owner.constant), method.constant]


@intrinsic(outside_primitives.ask_by_number)
def _ask_by_number(b: Builder, service: Value, argument: Value) -> Value:
    outside.note_use(b)
    answer = outside.call_python(b, service.register, argument.register, "i64")
    outside.release_lock(b)
    return Value(WORD, answer)


@intrinsic(outside_primitives.can_ask)
def _can_ask(b: Builder) -> Value:
    return const(b.program.surroundings is not None)


@intrinsic(outside_primitives.ask_about)
def _ask_about(b: Builder, service: Value, question: Value) -> Value:
    items = lists.view(b, question)
    if items.type.item != FLOAT:  # The list's type is not yet final.
        b.fail(ERROR)
    address = b.emit(f"ptrtoint ptr {items.register} to i64")
    return Value(WORD, outside.call_python(b, service.constant, address, "i64"))


@intrinsic(outside_primitives.used_bytes)
def _used_bytes(b: Builder) -> Value:
    top, start = (b.load("i64", b.context_field(name)) for name in ("top", "variables"))
    return Value(Int(0, 2**48), b.emit(f"sub i64 {top}, {start}"))


@intrinsic(outside_primitives.twister_of)
def _twister_of(b: Builder, generator: Value) -> Value:
    if isinstance(generator.type, Symbol):
        return dispatch.by_constant(b, generator, lambda one: _twister_of(b, one))
    if not generator.is_const:
        return generator
    _refuse_in_rules(b, "random")
    field = outside.field_for(b, generator.constant, "")
    if field is None:
        name = type(generator.constant).__name__
        raise b.refusal(f"a {name} can't be compiled; use random.Random")
    return objects.get_field(b, outside.variables(b), field)


@intrinsic(outside_primitives.raise_as_python_would)
def _raise_as_python_would(b: Builder, cls: Value) -> Value:
    b.fail(Observed(cls.constant))


@intrinsic(outside_primitives.call_later)
def _call_later(b: Builder, call: Value) -> Value:
    _refuse_in_rules(b, "print")
    writing.put(b, objects.get_field(b, outside.variables(b), "calls"), call, ledger=None)
    return NONE


def _refuse_in_rules(b: Builder, name: str) -> None:
    """Refuse a side effect in a game's rules. The message names the call that the author wrote."""
    if b.program.surroundings:
        return
    for activation in b.activation.chain():
        if not activation.frame.code.is_ours:
            if activation.direct_call:
                name = ast.unparse(activation.direct_call[0].func).rpartition(".")[2]  # type: ignore[attr-defined]
            break
    raise b.refusal(f"{name}() has a side effect, and rules with side effects run plain")
