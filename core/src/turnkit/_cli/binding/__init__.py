"""Turns a command's function into a typer command for one particular command line.

A command's flags are not known in advance: each game brings its own, and each seat has one. But
typer needs them all before it parses. So `engine play nim --sticks 7 --p1 human` takes four steps:

1. `words` finds the game's name, `nim`, among the words of the line.
2. `parameters` makes a parameter for each of the command's flags, seats and game options.
3. `fitting` builds a typer command from those, and typer parses the line without the game's name.
4. `invocation` builds the game from the parsed options, and calls the command's function.
"""

from turnkit._cli.binding.fitting import Binding
from turnkit._cli.binding.invocation import Invocation

__all__ = ["Binding", "Invocation"]
