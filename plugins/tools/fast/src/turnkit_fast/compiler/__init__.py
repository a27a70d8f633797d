"""Compiles ordinary Python to machine code that gives Python's result, or stops.

The compiler runs a function's syntax tree on values whose types it knows, and writes LLVM
instructions as it goes. docs/compiler.md is the tour.
"""
