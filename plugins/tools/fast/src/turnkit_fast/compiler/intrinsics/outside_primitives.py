"""The primitives by which a function under `turnkit.compiled` calls back into Python."""

import ast

from turnkit_fast.compiler.codegen import dispatch, integers, objects, outside
from turnkit_fast.compiler.errors import ERROR
from turnkit_fast.compiler.intrinsics import writing
from turnkit_fast.compiler.ir.builder import Builder
from turnkit_fast.compiler.ir.values import NONE, Value
from turnkit_fast.compiler.library import outside_primitives
from turnkit_fast.compiler.semantics.intrinsic_table import intrinsic
from turnkit_fast.compiler.typesystem.types import FLOAT, WORD, Symbol


@intrinsic(outside_primitives.ask_float)
def _ask_float(b: Builder, owner: Value, method: Value) -> Value:
    return _ask(b, owner, method, NONE, "double")


@intrinsic(outside_primitives.ask_int)
def _ask_int(b: Builder, owner: Value, method: Value, argument: Value = NONE) -> Value:
    return _ask(b, owner, method, argument, "i64")


@intrinsic(outside_primitives.tell)
def _tell(b: Builder, owner: Value, method: Value, argument: Value) -> Value:
    return _ask(b, owner, method, argument, "void")


def _ask(b: Builder, owner: Value, method: Value, argument: Value, result_type: str) -> Value:
    if isinstance(owner.type, Symbol):
        return dispatch.by_constant(
            b, owner, lambda one: _ask(b, one, method, argument, result_type)
        )
    _refuse_in_rules(b, method.constant)
    assert b.program.surroundings
    service = b.program.surroundings.services.get((id(owner.constant), method.constant))
    if service is None:
        raise b.refusal(f"a {type(owner.constant).__name__} can't be compiled; use random.Random")
    outside.note_use(b)
    number = None if argument.holds(None) else integers.checked_register(b, argument, WORD, ERROR)
    answer = outside.call_python(b, service, number, result_type)
    if result_type == "void":
        return NONE
    return Value(FLOAT if result_type == "double" else WORD, answer)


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
