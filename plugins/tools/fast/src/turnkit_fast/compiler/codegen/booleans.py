"""Logic on tests, which are registers of one bit. A known outcome costs no instruction."""

from turnkit_fast.compiler.ir.builder import Builder


def both(b: Builder, one: str, other: str) -> str:
    """Return the test that both tests hold."""
    if "false" in (one, other):
        return "false"
    if one == "true":
        return other
    if other == "true":
        return one
    return b.emit(f"and i1 {one}, {other}")


def negated(b: Builder, test: str) -> str:
    """Return the opposite test."""
    if test == "true":
        return "false"
    if test == "false":
        return "true"
    return b.emit(f"xor i1 {test}, true")
