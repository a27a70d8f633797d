"""Adapts games and players that were written for other courses. A *form* is one way to write one.

- Each course has a module: `aima`, `berkeley`, `connectx`, `cs50`, `cs221` and `easyai`.
- `games` recognises a game's form by its methods, and `adapted` is the base of the adapters.
- `players` and `searches` list the forms that a function may have. `recognition` finds the one that
  fits, by trial calls, and `readers` then plays matches in that form.
"""
