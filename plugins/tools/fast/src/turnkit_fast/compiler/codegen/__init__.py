"""Code generation: emits the instructions for control flow, and for each type of value.

These modules work on values whose types are already known. Which of them an operator or a call
needs is decided one layer up, in `semantics`. Begin with `int_arithmetic`, then `flow` and `loops`.

- Control flow: `flow`, `loops`, `phi_nodes`, `conditions`, `calling_convention`.
- Numbers: `booleans`, `integers`, `int_arithmetic`, `int_division`, `floats`.
- Data: `memory`, `records`, `lists`, `sequences`, `objects`, `symbols`, `variables`, `methods`.
- Vector instructions for the tables of sets: `compaction`.
- Values of several possible types: `value_classes`, `dispatch`, `conversion`.
- Partial evaluation: `folding`, `lookup_tables`, `constants`.
"""
