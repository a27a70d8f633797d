"""Flags what one hand-in's code shows as it stands: a table of answers, or Turnkit's solver."""

import ast
from collections.abc import Container, Iterator

from turnkit_classroom.handins import archives
from turnkit_classroom.handins.opening import HandIn
from turnkit_classroom.oversight.scripts import Script, nodes_of
from turnkit_classroom.results import Flag

LARGE_TABLE = 100
"""A literal with so many values is flagged. The weights of an 8 by 8 board are fewer."""
LONG_TEXT = 1_000
LARGE_DATA_BYTES = 5_000
_DATA_ENDINGS = (".json", ".csv", ".pkl", ".pickle", ".npy", ".npz")
_SOLVERS = ("solve", "solve_puzzle", "solver")


def flags_of(scripts: list[Script], given: Container[str]) -> list[Flag]:
    """Return at most one flag of each kind. `given` is what `suspect_code` finds in the starter."""
    flags: dict[str, Flag] = {}
    for script in scripts:
        for node, kind, words in _findings(script):
            if kind not in flags and ast.dump(node) not in given:
                flags[kind] = Flag(kind, f"{script.name}, line {node.lineno}, holds {words}.")
    return list(flags.values())


def flag_of_data(hand_in: HandIn) -> list[Flag]:
    """Return a flag for the first large file of data that is the student's own, if there is one."""
    for file in archives.with_zip_contents(hand_in.student.members):
        is_data = file.open and file.name.lower().endswith(_DATA_ENDINGS)
        is_large = is_data and len(file.read(LARGE_DATA_BYTES)) == LARGE_DATA_BYTES
        if is_large and not hand_in.wanted.is_starter(file):
            size = f"at least {LARGE_DATA_BYTES:,} bytes"
            return [Flag("table", f"{file.name} holds {size} of data, which may be a table.")]
    return []


def suspect_code(scripts: list[Script]) -> set[str]:
    """Return each piece of code that would be flagged, in a form that ignores its layout."""
    return {ast.dump(node) for script in scripts for node, _, _ in _findings(script)}


def _findings(script: Script) -> Iterator[tuple[ast.expr, str, str]]:
    """Yield each suspect expression, with the kind of its flag and the words for it.

    Calls of the solver are looked for here too, as watching a run misses those made while loading.
    """
    solver_names = _solver_names(script)
    for node in nodes_of(script.tree):
        if isinstance(node, ast.Dict | ast.List | ast.Tuple | ast.Set):
            count = sum(isinstance(part, ast.Constant) for part in ast.walk(node))
            if count >= LARGE_TABLE:
                yield node, "table", f"a table of {count:,} values"
        elif isinstance(node, ast.Constant) and isinstance(node.value, str | bytes):
            length = len(node.value)
            if length >= LONG_TEXT:
                yield node, "table", f"a text of {length:,} characters, which may be a table"
        elif solver_names and isinstance(node, ast.Call):
            name = solver_names.get(ast.unparse(node.func))
            if name:
                yield node, "solver", f"a call of Turnkit's {name}"


def _solver_names(script: Script) -> dict[str, str]:
    """Return each name under which the script has imported a solver, with that solver's own."""
    names = {}
    for node in nodes_of(script.tree):
        if isinstance(node, ast.Import):
            modules = [each.asname or each.name for each in node.names if each.name == "turnkit"]
            names.update({f"{module}.{name}": name for module in modules for name in _SOLVERS})
        elif isinstance(node, ast.ImportFrom) and node.module == "turnkit":
            for alias in node.names:
                if alias.name in _SOLVERS:
                    names[alias.asname or alias.name] = alias.name
    return names
