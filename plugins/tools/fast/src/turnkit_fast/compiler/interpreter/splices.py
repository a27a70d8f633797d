"""The usual way to change one cell of an immutable board: `board[:i] + (mark,) + board[i + 1:]`.

Taken as it is written, that makes three copies whose lengths vary. Here it is one copy of a known
length, and one store. The same goes for a string, and for `(*board[:i], mark, *board[i + 1:])`.
"""

import ast

from turnkit_fast.compiler.codegen import integers, sequences, variables
from turnkit_fast.compiler.codegen.value_classes import class_of
from turnkit_fast.compiler.interpreter.displays import Evaluate
from turnkit_fast.compiler.ir.builder import Builder
from turnkit_fast.compiler.ir.values import Value
from turnkit_fast.compiler.typesystem.type_operations import constants_in
from turnkit_fast.compiler.typesystem.types import Int, Seq


def try_splice(b: Builder, node: ast.BinOp | ast.Tuple, evaluate: Evaluate) -> Value | None:
    """Emit an expression of that form. Return None, with nothing emitted, for any other."""
    match node:
        case ast.BinOp(ast.BinOp(before, ast.Add(), ast.Tuple([middle])), ast.Add(), after):
            cls: type = tuple
        case ast.Tuple([ast.Starred(before), middle, ast.Starred(after)]):
            cls = tuple
        case ast.BinOp(ast.BinOp(before, ast.Add(), middle), ast.Add(), after):
            cls = str
        case _:
            return None
    names = _names_around_one_item(before, after)
    if names is None or not _is_harmless(middle) or not all(variables.local(b, n) for n in names):
        return None
    discard = b.checkpoint(keep_assumptions=True)
    items, index = (variables.read(b, name) for name in names)
    kind = items.type
    has_fixed_length = isinstance(kind, Seq) and kind.length.low == kind.length.high > 0
    if has_fixed_length and kind.cls is cls and class_of(index) is int:
        item = evaluate(b, middle)
        if cls is tuple or _is_one_letter(item):
            outside = b.guard_failure("a board is spliced at a place that it doesn't have")
            place = integers.narrowed(b, index, Int(0, kind.length.high - 1), outside)
            return sequences.with_item(b, items, place, item)
    discard()
    return None


def _names_around_one_item(before: ast.expr, after: ast.expr) -> tuple[str, str] | None:
    """Return the names `board` and `i`, if these are `board[:i]` and `board[i + 1:]`."""
    match before:
        case ast.Subscript(ast.Name(items), ast.Slice(None, ast.Name(index), None)):
            if ast.unparse(after) == f"{items}[{index} + 1:]":
                return items, index
    return None


def _is_harmless(node: ast.expr) -> bool:
    """Is it sure that evaluating this changes no variable, and makes no call?"""
    has_effect = (ast.Call, ast.NamedExpr, ast.Starred, ast.Yield, ast.YieldFrom)
    return not any(isinstance(part, has_effect) for part in ast.walk(node))


def _is_one_letter(item: Value) -> bool:
    is_text = item.is_const_or_symbol and class_of(item) is str
    return is_text and all(len(text) == 1 for text in constants_in(item.type))
