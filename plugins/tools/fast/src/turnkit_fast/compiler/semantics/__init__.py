"""Python's semantics: what an operator, an attribute, a call or a loop means for each class.

These modules follow Python's own rules, such as the order in which `__add__` and `__radd__` are
tried, and use `codegen` for the instructions. Begin with `operators`, then `calls` and `functions`.

- Expressions: `operators`, `comparisons` with its `symbol_tests`, `indexing`, `attributes`,
  `formatting`, `structs`.
- Calls: `calls`, `star_calls`, `intrinsic_table`, `classes`.
- Functions with source: `functions`, `binding`, `parameters`, and then either `inlining` or
  `specializations`, with its `captures` and `fixed_point`.
- Loops: `iteration`, `coroutines`.
- `functools.cache`: `memoization`, `cached_arguments`, `memo_table`.
- Proofs that a set's order doesn't matter: `order_proofs`, `item_uses`.
"""
