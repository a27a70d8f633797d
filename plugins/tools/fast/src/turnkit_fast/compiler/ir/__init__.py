"""The intermediate representation (IR): values, functions, and the builder that emits LLVM IR.

LLVM IR is in static single assignment (SSA) form: a function is a list of basic blocks, and each
instruction puts its result into a new register. This compiler emits it as text.

Begin with `values`, then `emitter` (instructions) and `builder` (guards and assumptions). `frames`
says where in the source the compiler is, `program` holds what all functions share, and `closures`
has the constants that stand for nested functions and generators.
"""
