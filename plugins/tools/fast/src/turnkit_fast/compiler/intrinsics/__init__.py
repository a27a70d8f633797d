"""Intrinsics: the functions for whose calls the compiler emits the code by itself.

Most of Python's functions are written in Python, in `library`. An intrinsic is needed only where
that can't be done. Each one takes the builder and the call's abstract arguments.

Begin with `python_builtins`, which has `len`, `range` and a few more; `reflection` has `type`,
`getattr` and the like. The modules named `..._primitives` implement `library/primitives.py`, whose
docstrings say what each primitive means. `rows` and `stored_orders` pack and unpack positions.

Importing a module registers its intrinsics, so `driver` must import each of them.
"""
