"""Python's builtins and standard library, written in Python. They are compiled like any helper.

Each must give CPython's result, and raise the same class of exception, or else stop. A function
under `@implements`, and a method under `@methods_for`, does what Python's of that name does.

Three things are unlike ordinary Python here. A test on a class, as with `isinstance`, is decided
while compiling and costs nothing. The annotations of a public function say which checks CPython
makes of its arguments, and the compiler adds those. And a function is inlined at every call, so
each expression in it counts toward a game's limit on compile work, again and again.
"""
