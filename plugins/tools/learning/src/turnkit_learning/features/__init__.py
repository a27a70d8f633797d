"""Turns a state into *codes*: a list of small ints, which always has the same length.

Each place in that list is a *slot*, such as one cell of a board. `readers` has the ways to fill
slots, `inference` chooses among them by looking at many states, and `schema` holds the result.
"""
