"""Python's builtins and standard library, written in Python. They are compiled like any helper.

Each must give CPython's result, and raise the same class of exception, or else stop. Tests on
classes, as with `isinstance`, are decided while compiling and cost nothing.
"""
