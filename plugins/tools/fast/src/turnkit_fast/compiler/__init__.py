"""Compiles ordinary Python to machine code that gives Python's result, or stops.

The compiler is an *abstract interpreter*. It walks a function's syntax tree as Python would, but on
values of which it knows only the type, and it emits LLVM instructions as it goes. Whatever depends
only on constants is computed at once (*partial evaluation*). Whatever the types can't prove is
checked at run time by a *guard*. If a guard fails, plain Python takes over (*deoptimization*).

Begin with docs/compiler.md, then read `driver`. These habits hold in all the packages:

- `b` is the `Builder` of the function that is being emitted.
- `kind` is one of the compiler's types, and `cls` is a Python class.
- The *author* is the person who wrote the game. *Our* code is this plugin's own.
"""
