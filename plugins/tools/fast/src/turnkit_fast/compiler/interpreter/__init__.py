"""The abstract interpreter: walks the syntax tree, with one function for each kind of node.

Begin with `statements` and `expressions`. Each of their functions evaluates the node's children in
Python's order, and leaves the meaning of the operation to `semantics`. The other modules hold the
longer cases: `displays`, `call_sites`, `assignments`, `patterns` and `exceptions`.
"""
